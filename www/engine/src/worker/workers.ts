/** The wasm modules, and the workers that run them. */
import { transfer } from "comlink";
import { relaxedSimd } from "wasm-feature-detect";
import { remembered, unlessAborted } from "../concurrency";
import type { Downloads } from "../downloads/downloads";
import { failure, messageOf, problemOf, sentence } from "../failure";
import { type Member, Pool, poolSize } from "../pool/pool";
import type { Module } from "../pool/pool.worker";
import type { Crash, FileToParse } from "../wasm/engine/module";
import type { ModelFiles } from "./onnx-models";

/** The seconds of silence after which a worker counts as hung. The largest files take a few. */
const HUNG_AFTER = { file: 45, texts: 120, job: 600 };
const NEVER = new AbortController().signal;

interface Model {
  /** Tells whether a worker has loaded it. */
  id: string;
  files(): Promise<ModelFiles>;
}

/** The module that suits this browser. */
export async function embedderModule(): Promise<string> {
  return (await relaxedSimd()) ? "embedder-relaxed" : "embedder-plain";
}

export class Workers {
  /** Downloads and compiles a module of wasm-pack.toml, once. */
  readonly module: (name: string) => Promise<Module>;
  readonly #pool = new Pool(poolSize());
  /** Keeps the model loaded, so that a query does not wait behind indexing. */
  readonly #resident = new Pool(1);
  readonly count = this.#pool.size;
  readonly #modules = new Map<string, Promise<Module>>();
  readonly #downloads: Downloads;

  constructor(downloads: Downloads) {
    this.#downloads = downloads;
    this.module = remembered(async (name: string) => {
      return { name, compiled: await WebAssembly.compile(await downloads.get(name)) };
    }, this.#modules);
  }

  prefetchGrammars(pack?: string): void {
    // A failure shows when the pack is needed.
    this.#parser(pack).catch(() => {});
  }

  async parse(pack: string | undefined, files: FileToParse[], signal: AbortSignal) {
    const modules = await unlessAborted(this.#parser(pack), signal);
    let at: number | undefined;
    const options = { signal, patience: HUNG_AFTER.file, onStep: (step: number) => (at = step) };
    const batch = this.#pool.run(({ tasks }) => tasks.parse(...modules, files), options);
    return batch.catch((error) => crashOf(error, at));
  }

  async runJob(
    parts: Uint8Array<ArrayBuffer>[],
    signal: AbortSignal,
  ): Promise<Uint8Array[] | Crash> {
    const module = await this.module("engine");
    const options = { signal, patience: HUNG_AFTER.job };
    const moved = transfer(
      parts,
      parts.map((part) => part.buffer),
    );
    return this.#pool.run(({ tasks }) => tasks.runJob(module, moved), options).catch(crashOf);
  }

  embed(model: Model, texts: string[], isResident: boolean, signal: AbortSignal) {
    return this.#embedOn(isResident ? this.#resident : this.#pool, model, texts, signal);
  }

  /** Rejects unless the files are a model that can embed a text. */
  async check(files: ModelFiles): Promise<void> {
    const [pool, model] = [new Pool(1), { id: "untried", files: () => Promise.resolve(files) }];
    await this.#embedOn(pool, model, ["a first text"], NEVER).finally(() => pool.release());
  }

  releaseIdle(): void {
    this.#pool.release();
    // The packs of grammars take tens of megabytes. One that the browser has not kept must stay.
    for (const name of [...this.#modules.keys()].filter((name) => name.startsWith("parser-"))) {
      void this.#downloads.isKept(name).then((isKept) => isKept && this.#modules.delete(name));
    }
  }

  #parser(pack = "web"): Promise<[parser: Module, pack: Module]> {
    return Promise.all([this.module("parser"), this.module(`parser-${pack}`)]);
  }

  async #embedOn(pool: Pool, model: Model, texts: string[], signal: AbortSignal) {
    const module = await this.module(await embedderModule());
    const task = async (member: Member) => {
      if (signal.aborted) return new Float32Array();
      if (member.model !== model.id) {
        const files = await model.files();
        await member.tasks.loadModel(module, files.model, files.tokenizer);
        member.model = model.id;
      }
      return member.tasks.embed(texts);
    };
    // A batch that has begun is left to end: its worker has taken longer to load the model.
    return pool.run(task, { signal: NEVER, patience: HUNG_AFTER.texts }).catch((error) => {
      throw failure("model", `The model could not be run: ${sentence(error)}`);
    });
  }
}

/** A script that could not be loaded is no fault of the work. */
function crashOf(error: unknown, at?: number): Crash {
  if (problemOf(error).cause === "download") throw error;
  return { at, cause: messageOf(error) };
}
