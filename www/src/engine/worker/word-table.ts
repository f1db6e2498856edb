/** The static word table, with which a search goes by meaning before any model has loaded. */
import { messageOf } from "../failure";
import { installWordTable } from "../wasm/engine/module";
import type { Context } from "./context";

/** A query waits this long for the table, which is ample if the browser has kept it. */
const PATIENCE_MS = 1000;

export class WordTable {
  readonly #context: Context;
  #loading: Promise<void> | undefined;
  #isInstalled = false;
  #wasMissed = false;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Starts to fetch it. After a failure, the next call tries again. */
  load(): Promise<void> {
    if (!this.#loading) {
      this.#loading = this.#install();
      this.#loading.catch(() => (this.#loading = undefined));
    }
    return this.#loading;
  }

  /** Waits a little for it. Says why it is missing, if it still is. */
  async absence(): Promise<string | null> {
    if (this.#isInstalled) return null;
    const patience = this.#wasMissed ? 0 : PATIENCE_MS;
    const late = new Promise<string>((resolve) => {
      setTimeout(resolve, patience, "The word table is still downloading.");
    });
    const absence = await Promise.race([this.load().then(() => null, messageOf), late]);
    this.#wasMissed ||= absence !== null;
    return absence;
  }

  async #install(): Promise<void> {
    const { downloads, page, nextRevision } = this.#context;
    installWordTable(await downloads.get("words"));
    this.#isInstalled = true;
    // The page then asks its query again.
    if (this.#wasMissed) void page.update({ revision: nextRevision() });
  }
}
