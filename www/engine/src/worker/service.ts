/** What the page calls. It hands the engine what only a browser has, and decides nothing. */
import type { Remote } from "comlink";
import type { Folder } from "../folders/folder";
import { type ExportInput, type FolderIdentity, NEWS_CHANNEL, type News } from "../protocol";
import { sliced } from "../slices";
import {
  type EmbedderChoice,
  type Request,
  Library,
  type Query,
  type Summary,
} from "../wasm/engine/module";
import { exportReader } from "./export-reader";
import { folderReader } from "./folder-reader";
import { keptHandle } from "./handles";
import { createHost, type Parts } from "./host";
import { pickOnnxModel, storeOnnxModel } from "./onnx-models";

export class Service {
  readonly #parts: Parts;
  readonly #library: Library;
  readonly #channel = new BroadcastChannel(NEWS_CHANNEL);
  readonly #queries = new Map<number, () => void>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#library = new Library(createHost(parts, (news) => this.#channel.postMessage(news)));
    this.#channel.onmessage = ({ data }: MessageEvent<News>) => {
      if (data.kind !== "records") void this.handle({ kind: "storeChanged" });
    };
  }

  handle(request: Request): Promise<void> {
    return this.#library.handle(request);
  }

  async query(ticket: number, query: Query): Promise<unknown> {
    const cancelled = new Promise<void>((cancel) => this.#queries.set(ticket, cancel));
    const answered = this.#library.query(query, cancelled);
    return sliced((await answered.finally(() => this.cancelQuery(ticket)))?.answer);
  }

  cancelQuery(ticket: number): void {
    this.#queries.get(ticket)?.();
    this.#queries.delete(ticket);
  }

  addFolder(identity: FolderIdentity, folder: Folder): Promise<void> {
    return this.#library.addFolder(folderReader(identity, remote(folder), this.#parts.database));
  }

  addFile(input: ExportInput | { kind: "zip"; file: File }): Promise<void> {
    if (input.kind !== "zip")
      return this.#library.addExport(exportReader(input, this.#parts.downloads));
    return this.#library.addZip(input.file, input.file.name.replace(/\.zip$/i, ""));
  }

  attach(id: string, identity: FolderIdentity, folder: Folder): void {
    this.#library.attach(id, folderReader(identity, remote(folder), this.#parts.database));
  }

  folderHandle(id: string): Promise<FileSystemDirectoryHandle | undefined> {
    return keptHandle(this.#parts.database, id);
  }

  async exportProject(id: string): Promise<File> {
    const bytes = (await this.#library.toExport(id)) as Uint8Array<ArrayBuffer>;
    const name = (await this.#parts.database.project(id))?.name ?? "project";
    return new File([bytes], `${name}.dowse`, { type: "application/octet-stream" });
  }

  async addOnnxModel(files: File[]): Promise<EmbedderChoice> {
    const [choice, model] = await pickOnnxModel(files);
    await this.#parts.workers.check(model);
    await storeOnnxModel(this.#parts.database, choice.sha256, model);
    return choice;
  }

  testEmbedder(choice: EmbedderChoice): Promise<number> {
    return this.#library.testEmbedder(choice);
  }

  addSummaries(id: string, summaries: Summary[]): Promise<void> {
    return this.#library.addSummaries(id, summaries);
  }

  listRecords(id: string, collection: string): Promise<unknown[]> {
    return this.#parts.database.listRecords(id, collection);
  }

  getRecord(id: string, collection: string, key: string): Promise<unknown> {
    return this.#parts.database.getRecord(id, collection, key);
  }

  /** `undefined` deletes. */
  async setRecord(id: string, collection: string, key: string, value: unknown): Promise<void> {
    await this.#parts.database.setRecord(id, collection, key, value);
    this.#channel.postMessage({ kind: "records", id, collection } satisfies News);
  }
}

/** Comlink's types do not show that an argument which the page proxied arrives as a remote. */
function remote(folder: Folder): Remote<Folder> {
  return folder as unknown as Remote<Folder>;
}
