/** What passes between the page, its engine worker and other tabs. */
import type { Folder } from "./folders/folder";
import type {
  Engine,
  Problem,
  RemoteEmbedderChoice,
  SameNameAnswer,
  SameNameQuestion,
} from "./types";

/** Something to make a project of. */
export type Offer =
  | FolderOffer
  | { kind: "zip"; file: File }
  | { kind: "export"; file: File }
  | { kind: "url"; url: string }
  | { kind: "sample" };

export interface FolderOffer {
  kind: "folder";
  name: string;
  handle: FileSystemDirectoryHandle | null;
  folder: Folder;
}

/** The signals that the worker sets. */
export type State = {
  [
    Name in
      | "projects"
      | "project"
      | "ready"
      | "status"
      | "revision"
      | "progress"
      | "paused"
      | "changes"
      | "readOnly"
      | "queryNotice"
      | "settingsNotice"
  ]: Engine[Name]["value"];
} & { downloadsAreKept: boolean };

/** What the worker may ask of the page. */
export interface Page {
  update(changes: Partial<State>): void;
  report(problem: Problem): void;
  withdraw(causes: Problem["cause"][]): void;
  /** With null, takes back the question. */
  ask(question: Omit<SameNameQuestion, "answer"> | null): Promise<SameNameAnswer>;
  embed(choice: RemoteEmbedderChoice, texts: string[], purpose: Purpose): Promise<number[][]>;
  abortEmbedding(): void;
  /** The engine's wasm has trapped, and the worker must be replaced. */
  crashed(problem: Problem): void;
}

export type Purpose = "query" | "document";

/** Sent to every tab of the origin, whichever version of Dowse it runs. */
export type News =
  | { kind: "projects" }
  | { kind: "index"; id: string }
  | { kind: "lock-wanted"; id: string }
  | { kind: "records"; id: string; collection: string };

export const NEWS_CHANNEL = "dowse";
