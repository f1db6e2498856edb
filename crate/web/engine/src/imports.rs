//! What JavaScript does for the engine. A failure is an `Error` named `dowse:CAUSE`.

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

#[wasm_bindgen(typescript_custom_section)]
const INTERFACES: &str = r#"
export interface Host {
  workerCount(): number;
  sleep(milliseconds: number): Promise<void>;
  record(id: string): Promise<ProjectRecord | undefined>;
  records(): Promise<ProjectRecord[]>;
  manifest(id: string): Promise<Uint8Array | undefined>;
  blobs(id: string, names: string[]): Promise<(Blob | Uint8Array | undefined)[]>;
  /** One transaction. `change` is called once. */
  write(id: string, change: (old?: ProjectRecord) => ProjectRecord, commit?: Commit): Promise<ProjectRecord>;
  remove(id: string): Promise<void>;
  forgetFolder(id: string): Promise<void>;
  removeOnnxModel(sha256: string): Promise<void>;
  /** Says whether the lock was granted. It is held, or waited for, until `signal` aborts. */
  lock(id: string, wait: boolean, signal: AbortSignal): Promise<boolean>;
  isLockWanted(id: string): Promise<boolean>;
  prefetchGrammars(pack?: string): void;
  parse(pack: string | undefined, files: FileToParse[], signal: AbortSignal): Promise<Uint8Array | Crash>;
  runJob(parts: Uint8Array<ArrayBuffer>[], signal: AbortSignal): Promise<Uint8Array[] | Crash>;
  releaseIdle(): void;
  localModel(choice: EmbedderChoice): LocalModel;
  post(endpoint: Endpoint, path: string, body: string, signal: AbortSignal): Promise<EndpointResponse>;
  update(updates: Update[]): void;
  ask(question: SameNameQuestion, signal: AbortSignal): Promise<SameNameAnswer>;
  newId(): string;
  wordTable(): Promise<Uint8Array>;
  prepareForOffline(): Promise<void>;
}

export interface Commit {
  manifest: Uint8Array<ArrayBuffer>;
  put: { name: string; bytes: Uint8Array<ArrayBuffer> }[];
  keep: string[];
}

export interface FileToParse {
  file: PendingFile;
  /** The file's bytes, or why it could not be read. */
  content: Uint8Array | string;
  /** Why it must be cut as plain text. */
  fallback?: string;
}

export interface Crash {
  /** The place of the file that the worker was at. */
  at?: number;
  cause: string;
}

export interface LocalModel {
  load(downloaded: (done: number, total: number) => void): Promise<void>;
  /** The texts' vectors, one after another. */
  embed(texts: string[], isResident: boolean, signal: AbortSignal): Promise<Float32Array>;
}

export interface FolderReader {
  readonly name: string;
  /** Whether it only stands for files that were given together. */
  readonly isLoose: boolean;
  /** Makes the next listing look at the disk again. */
  forget(): Promise<void>;
  list(path: string): Promise<Entry[]>;
  read(paths: string[], most: number): Promise<(Uint8Array | string)[]>;
  hidden(paths: string[]): Promise<string[]>;
  remember(id: string): Promise<void>;
  kinship(id: string): Promise<Kinship>;
}

export interface ExportReader {
  readonly sampleId?: string;
  read(downloaded: (done: number, total?: number) => void, signal: AbortSignal): Promise<Uint8Array>;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;

    #[wasm_bindgen(typescript_type = "Host")]
    pub type JsHost;
    #[wasm_bindgen(method, js_name = workerCount)]
    pub fn worker_count(this: &JsHost) -> usize;
    #[wasm_bindgen(method)]
    pub async fn sleep(this: &JsHost, milliseconds: f64);
    #[wasm_bindgen(method, catch)]
    pub async fn record(this: &JsHost, id: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn records(this: &JsHost) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn manifest(this: &JsHost, id: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn blobs(this: &JsHost, id: &str, names: Vec<String>) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn write(
        this: &JsHost,
        id: &str,
        change: JsValue,
        commit: JsValue,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn remove(this: &JsHost, id: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = forgetFolder)]
    pub async fn forget_folder(this: &JsHost, id: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = removeOnnxModel)]
    pub async fn remove_onnx_model(this: &JsHost, sha256: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn lock(
        this: &JsHost,
        id: &str,
        wait: bool,
        signal: AbortSignal,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = isLockWanted)]
    pub async fn is_lock_wanted(this: &JsHost, id: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, js_name = prefetchGrammars)]
    pub fn prefetch_grammars(this: &JsHost, pack: Option<&str>);
    #[wasm_bindgen(method, catch)]
    pub async fn parse(
        this: &JsHost,
        pack: Option<&str>,
        files: Array,
        signal: AbortSignal,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = runJob)]
    pub async fn run_job(
        this: &JsHost,
        parts: Array,
        signal: AbortSignal,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, js_name = releaseIdle)]
    pub fn release_idle(this: &JsHost);
    #[wasm_bindgen(method, js_name = localModel)]
    pub fn local_model(this: &JsHost, choice: JsValue) -> JsModel;
    #[wasm_bindgen(method, catch)]
    pub async fn post(
        this: &JsHost,
        endpoint: JsValue,
        path: &str,
        body: &str,
        signal: AbortSignal,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    pub fn update(this: &JsHost, updates: JsValue);
    #[wasm_bindgen(method, catch)]
    pub async fn ask(
        this: &JsHost,
        question: JsValue,
        signal: AbortSignal,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, js_name = newId)]
    pub fn new_id(this: &JsHost) -> String;
    #[wasm_bindgen(method, catch, js_name = wordTable)]
    pub async fn word_table(this: &JsHost) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = prepareForOffline)]
    pub async fn prepare_for_offline(this: &JsHost) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(typescript_type = "LocalModel")]
    pub type JsModel;
    #[wasm_bindgen(method, catch)]
    pub async fn load(this: &JsModel, downloaded: Function) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn embed(
        this: &JsModel,
        texts: Vec<String>,
        is_resident: bool,
        signal: AbortSignal,
    ) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(typescript_type = "FolderReader")]
    pub type FolderReader;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &FolderReader) -> String;
    #[wasm_bindgen(method, getter, js_name = isLoose)]
    pub fn is_loose(this: &FolderReader) -> bool;
    #[wasm_bindgen(method, catch)]
    pub async fn kinship(this: &FolderReader, id: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn forget(this: &FolderReader) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn list(this: &FolderReader, path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn read(
        this: &FolderReader,
        paths: Vec<String>,
        most: f64,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn hidden(this: &FolderReader, paths: Vec<String>) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn remember(this: &FolderReader, id: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(typescript_type = "ExportReader")]
    pub type ExportReader;
    #[wasm_bindgen(method, getter, js_name = sampleId)]
    pub fn sample_id(this: &ExportReader) -> Option<String>;
    #[wasm_bindgen(method, catch)]
    pub async fn read(
        this: &ExportReader,
        downloaded: Function,
        signal: AbortSignal,
    ) -> Result<JsValue, JsValue>;
}
