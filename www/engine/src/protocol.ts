/** What passes between the page, its engine worker and other tabs. */
import type { Folder } from "./folders/folder";
import type {
  Endpoint,
  EndpointResponse,
  Problem,
  SameNameAnswer,
  SameNameQuestion,
  Update,
} from "./wasm/engine/module";

/** Something to make a project of. */
export type Input = FolderInput | { kind: "zip"; file: File } | ExportInput;

export interface FolderInput extends FolderIdentity {
  kind: "folder";
  folder: Folder;
}

export interface FolderIdentity {
  name: string;
  /** Whether it only stands for files that were given together. */
  isLoose: boolean;
  handle: FileSystemDirectoryHandle | null;
}

export type ExportInput =
  { kind: "export"; file: File } | { kind: "url"; url: string } | { kind: "sample" };

/** What the worker may ask of the page. */
export interface Page {
  update(updates: Update[]): void;
  showDownloads(areKept: boolean): void;
  /** With null, takes back the question. */
  ask(question: SameNameQuestion | null): Promise<SameNameAnswer>;
  /** The page has the keys. `ticket` names the request for `abortPost`. */
  post(ticket: number, endpoint: Endpoint, path: string, body: string): Promise<EndpointResponse>;
  abortPost(ticket: number): void;
  /** The engine's wasm has trapped, and the worker must be replaced. */
  crashed(problem: Problem): void;
}

/** Sent to every tab of the origin, whichever version of Dowse it runs. */
export type News =
  | { kind: "projects" }
  | { kind: "index"; id: string }
  | { kind: "records"; id: string; collection: string };

export const NEWS_CHANNEL = "dowse";
