/** What the page may ask of the engine. Types of the index and of search come from Rust. */
import type { ReadonlySignal } from "@preact/signals";
import type { ChunkMode, IndexStatus, Queries, Ready, SymbolChange } from "./wasm/engine/module";

export interface Engine {
  /** False until the stored projects are listed and the last one is opened. */
  readonly started: ReadonlySignal<boolean>;
  /** Most recently opened first. */
  readonly projects: ReadonlySignal<Project[]>;
  readonly project: ReadonlySignal<Project | null>;
  /** What is stored of the open project, never what is only in memory. */
  readonly ready: ReadonlySignal<Ready>;
  readonly status: ReadonlySignal<IndexStatus | null>;
  /** Rises whenever queries may give other answers. */
  readonly revision: ReadonlySignal<number>;
  /** Null while idle. */
  readonly progress: ReadonlySignal<Progress | null>;
  /** Work was cancelled or failed, and `resume` would continue it. */
  readonly paused: ReadonlySignal<boolean>;
  /** What the last refresh changed; null after a first build. */
  readonly changes: ReadonlySignal<SymbolChange[] | null>;
  /** After a change of mode or model: what it was, what it is, and what must be redone. */
  readonly settingsNotice: ReadonlySignal<string | null>;
  /** Set while a folder shares a stored project's name but few of its paths. */
  readonly question: ReadonlySignal<SameNameQuestion | null>;
  /** At most one of each cause. */
  readonly problems: ReadonlySignal<Problem[]>;
  /** Another tab writes this project. This one follows it, and takes over when it must. */
  readonly readOnly: ReadonlySignal<boolean>;
  /** The page, every grammar and the model are cached. */
  readonly offlineReady: ReadonlySignal<boolean>;
  /** A newer deployment is waiting for `applyUpdate`. */
  readonly updateReady: ReadonlySignal<boolean>;
  /** Whether the browser promised not to evict the store; asked with the first project. */
  readonly persistence: ReadonlySignal<"unknown" | "granted" | "refused">;
  /** How `refresh` can reach the open project's folder. With `none`, it must be dropped again. */
  readonly folderAccess: ReadonlySignal<"none" | "on-request" | "live">;
  readonly canPickFolder: boolean;

  // The actions below never reject: a failure appears in `problems`.

  /** Takes a folder, loose files, a zip or an export. Call it within the `drop` event. */
  addDrop(transfer: DataTransfer): Promise<void>;
  /** Takes the same from an `<input type="file">`, with or without `webkitdirectory`. */
  addFiles(files: Iterable<File>): Promise<void>;
  /** Shows the browser's folder picker, where `canPickFolder`. */
  pickFolder(): Promise<void>;
  /** Downloads and opens an export. The user must have confirmed the address. */
  importUrl(url: string): Promise<void>;
  /** Opens the prebuilt index of Dowse's own source. */
  openSample(): Promise<void>;
  /** Reads the open project's folder again. Call it within a user's gesture. */
  refresh(): Promise<void>;
  cancel(): Promise<void>;
  resume(): Promise<void>;
  /** Opens a stored project, or with null goes back to none. */
  open(id: string | null): Promise<void>;
  rename(id: string, name: string): Promise<void>;
  /** Deletes the project's index and records. */
  remove(id: string): Promise<void>;
  /** Changes the open project's settings and redoes only what they outdate. */
  configure(changes: Partial<ProjectSettings>): Promise<void>;
  /** The project as a `.dowse` file, or null if that failed. */
  exportProject(id: string): Promise<File | null>;
  dismiss(cause: Problem["cause"]): void;
  applyUpdate(): void;

  // The rest rejects with an `Error` whose message names the cause.

  /** Every query of `crate/web/engine/src/queries.rs`, on the open project. */
  readonly query: QueryClient;
  /** Why the last query that wanted a vector had to do with keywords, or null if it had one. */
  readonly queryNotice: ReadonlySignal<string | null>;
  /** Checks and stores an ONNX sentence model; give the result to `configure`. */
  addOnnxModel(files: Iterable<File>): Promise<EmbedderChoice>;
  /** Says how to reach remote embedders. Call it once, as the page starts. */
  provideRemoteEmbedder(embed: RemoteEmbed): void;
  /** Stores model-written summaries, by the keys that the query for unsummarised code gave. */
  addSummaries(summaries: Summary[]): Promise<void>;
  /** Values kept beside a project's index, deleted with it and never exported. */
  records<T>(projectId: string, collection: string): Records<T>;
}

export type { Ready };

export interface Project {
  id: string;
  name: string;
  /** The name of the folder or archive, by which a later drop is recognised. */
  sourceName: string;
  /** Milliseconds since 1970. */
  createdAt: number;
  refreshedAt: number;
  openedAt: number;
  fileCount: number;
  storedBytes: number;
  /** The mode in force, wherever it was chosen. */
  mode: ChunkMode;
  settings: ProjectSettings;
}

export interface ProjectSettings {
  /** Null leaves the choice to `.dowse.json`. */
  mode: ChunkMode | null;
  /** Patterns added to those of `.dowse.json`. They apply when the folder is next read. */
  include: string[];
  exclude: string[];
  /** The exact paths of files and folders to index, whatever would skip them. */
  force: string[];
  embedder: EmbedderChoice;
  /** Where the project is on disk, for links into an editor. */
  localPath: string;
}

export type EmbedderChoice =
  { kind: "built-in" } | { kind: "onnx"; name: string; sha256: string } | RemoteEmbedderChoice;

/** This is stored, so it holds no key. */
export interface RemoteEmbedderChoice {
  kind: "remote";
  provider: string;
  baseUrl: string;
  model: string;
}

/** Gets at most 20 texts. After a rejection the engine shows its message and tries again later. */
export type RemoteEmbed = (
  choice: RemoteEmbedderChoice,
  texts: string[],
  options: { purpose: "query" | "document"; signal: AbortSignal },
) => Promise<number[][]>;

export interface Progress {
  stage: "opening" | "downloading" | "listing" | "parsing" | "linking" | "model" | "embedding";
  /** Bytes while `downloading` an export or the `model`, texts while `embedding`, else files. */
  done: number;
  total: number | null;
  secondsLeft: number | null;
}

export interface SameNameQuestion {
  project: Project;
  sharedPaths: number;
  totalPaths: number;
  answer: (choice: SameNameAnswer) => void;
}

export type SameNameAnswer = "refresh" | "add" | "cancel";

export interface Problem {
  cause:
    | "intake"
    | "settings"
    | "import"
    | "download"
    | "model"
    | "embedder"
    | "disk-full"
    | "damaged"
    | "newer-format"
    | "storage"
    | "internal";
  /** Whole sentences for a person: what happened, and what to do. */
  message: string;
}

export interface Summary {
  key: string;
  summary: string;
}

export interface Records<T> {
  list(): Promise<T[]>;
  get(key: string): Promise<T | undefined>;
  put(key: string, value: T): Promise<void>;
  delete(key: string): Promise<void>;
  /** Calls `listener` when any tab changes the collection. Returns the way to stop. */
  watch(listener: () => void): () => void;
}

/** A query takes one request or none. The engine supplies the vector that some take after it. */
export type QueryClient = {
  [Name in QueryName]: Queries[Name] extends (...args: infer Args) => infer Answer
    ? (...request: Args extends [] ? [] : [Args[0]]) => Promise<Answer>
    : never;
};

export type QueryName = Exclude<keyof Queries & string, "free" | `${string}Wants`>;
