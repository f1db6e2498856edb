/** The site's large files: wasm, word table, model and sample. Each is checked, then kept. */
import { failure } from "../failure";
import list from "../wasm/downloads.json";
import { type Bytes, type Download, faultIn, fetchChecked } from "./checked-download";

const DOWNLOADS: Record<string, Download> = list;

export class Downloads {
  static readonly names = Object.keys(DOWNLOADS);

  readonly #site: string;
  readonly #underWay = new Map<string, Promise<Bytes>>();
  readonly #listeners = new Map<string, (done: number, total: number) => void>();

  /** `site` is the address of the page's folder. */
  constructor(site: string) {
    this.#site = site;
  }

  /** `downloaded` hears how far the file has come, while it is on the network. */
  get(name: string, downloaded?: (done: number, total: number) => void): Promise<Bytes> {
    if (downloaded) this.#listeners.set(name, downloaded);
    let bytes = this.#underWay.get(name);
    if (!bytes) {
      bytes = this.#load(name).finally(() => {
        this.#underWay.delete(name);
        this.#listeners.delete(name);
      });
      this.#underWay.set(name, bytes);
    }
    return bytes;
  }

  describe(name: string): Download {
    const download = DOWNLOADS[name];
    if (!download) throw failure("download", `This copy of Dowse was built without its ${name}.`);
    return download;
  }

  async isKept(name: string): Promise<boolean> {
    const kept = name in DOWNLOADS && (await (await this.#cache())?.keys(this.#url(name)));
    return !!kept && kept.length > 0;
  }

  /** Fetches this version's files where an older version's are kept, so that offline use goes on. */
  async renew(): Promise<void> {
    const kept = (await (await this.#cache())?.keys()) ?? [];
    for (const name of Downloads.names.filter((name) => name !== "sample")) {
      const isOlder = ({ url }: Request) => url.includes(`/downloads/${name}-`);
      if (kept.some(isOlder) && !(await this.isKept(name))) await this.get(name);
    }
  }

  async deleteOutdated(): Promise<void> {
    const cache = await this.#cache();
    const current = Downloads.names.map((name) => this.#url(name).href);
    for (const request of (await cache?.keys()) ?? []) {
      if (!current.includes(request.url)) await cache?.delete(request);
    }
  }

  async #load(name: string): Promise<Bytes> {
    const [expected, url, cache] = [this.describe(name), this.#url(name), await this.#cache()];
    const kept = await cache
      ?.match(url)
      .then((response) => response?.arrayBuffer())
      .catch(() => null);
    if (kept && !(await faultIn(new Uint8Array(kept), expected))) return new Uint8Array(kept);

    const report = (done: number) => this.#listeners.get(name)?.(done, expected.size);
    report(0);
    const bytes = await fetchChecked(url, expected, report);
    // On a full disk the file still serves this visit.
    await cache?.put(url, new Response(bytes)).catch(() => {});
    return bytes;
  }

  #url(name: string): URL {
    return new URL(this.describe(name).path, this.#site);
  }

  /** One for each copy of Dowse on an origin. Some private windows have none. */
  #cache(): Promise<Cache | null> {
    return caches.open(`dowse-downloads:${this.#site}`).catch(() => null);
  }
}
