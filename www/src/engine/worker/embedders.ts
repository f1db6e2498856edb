/** The three kinds of embedder behind one interface. */
import { relaxedSimd } from "wasm-feature-detect";
import { unlessAborted } from "../concurrency";
import { failure, problemOf, sentence } from "../failure";
import { type Member, Pool } from "../pool/pool";
import type { Module } from "../pool/pool.worker";
import type { Purpose } from "../protocol";
import type { EmbedderChoice, RemoteEmbedderChoice } from "../types";
import {
  builtInEmbedder,
  type EmbedderId,
  maskSecrets,
  onnxEmbedder,
  remoteEmbedder,
} from "../wasm/engine/module";
import type { Context } from "./context";
import { type ModelFiles, readOnnxModel } from "./onnx-models";

export interface Embedder {
  readonly isRemote: boolean;
  readonly batchSize: number;
  /** How many batches may be under way. */
  readonly lanes: number;
  /** Gets what `embed` needs. */
  fetch(): Promise<unknown>;
  /** The same, showing the progress. */
  prepare(signal: AbortSignal): Promise<void>;
  /** The texts' vectors, one after another. */
  embed(texts: string[], signal: AbortSignal): Promise<Float32Array>;
  embedQuery(text: string): Promise<Float32Array>;
  /** Makes the first query quick. */
  warmUp(): void;
}

export function embedderIdOf(choice: EmbedderChoice): EmbedderId {
  if (choice.kind === "built-in") return builtInEmbedder();
  return choice.kind === "onnx" ? onnxEmbedder(choice.sha256) : remoteEmbedder(choice.model);
}

/** An imported index names its model, but not where that is to be found. */
export function choiceOf(id: EmbedderId): EmbedderChoice {
  const [, kind, name = ""] = /^(onnx|remote):(.*)$/s.exec(id) ?? [];
  if (kind === "onnx") return { kind, name: `ONNX model ${name.slice(0, 8)}`, sha256: name };
  if (kind === "remote") return { kind, provider: "", baseUrl: "", model: name };
  return { kind: "built-in" };
}

/** The module that suits this browser. */
export async function embedderModule(): Promise<string> {
  return (await relaxedSimd()) ? "embedder-relaxed" : "embedder-plain";
}

export class Embedders {
  readonly #context: Context;
  /** Kept for queries, so that they do not wait behind indexing. */
  readonly #resident = new Pool(1);
  #local: LocalEmbedder | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  get(choice: EmbedderChoice): Embedder {
    if (choice.kind === "remote") return remote(this.#context, choice);
    const id = embedderIdOf(choice);
    if (this.#local?.id !== id) {
      const { downloads } = this.#context;
      const builtIn = async () => {
        const [model, tokenizer] = await Promise.all([
          downloads.get("model"),
          downloads.get("tokenizer"),
        ]);
        return { model, tokenizer };
      };
      const read = choice.kind === "onnx" ? () => readOnnxModel(this.#context, choice) : builtIn;
      this.#local = new LocalEmbedder(this.#context, this.#resident, id, read);
    }
    return this.#local;
  }

  /** Rejects unless the files are a model that can embed a text. */
  async check(id: EmbedderId, files: ModelFiles): Promise<void> {
    const pool = new Pool(1);
    const embedder = new LocalEmbedder(this.#context, pool, id, () => Promise.resolve(files));
    await embedder.embedQuery("a first text").finally(() => pool.release());
  }
}

const PATIENCE_SECONDS = 120;
const NEVER = new AbortController().signal;

class LocalEmbedder implements Embedder {
  readonly isRemote = false;
  readonly batchSize = 48;
  readonly lanes: number;
  readonly id: EmbedderId;
  readonly #context: Context;
  readonly #resident: Pool;
  readonly #read: () => Promise<ModelFiles>;
  #parts: Promise<[Module, ModelFiles]> | undefined;
  #batchesUnderWay = 0;
  #hasRun = false;

  constructor(context: Context, resident: Pool, id: EmbedderId, read: () => Promise<ModelFiles>) {
    this.#context = context;
    this.#resident = resident;
    this.#read = read;
    this.id = id;
    this.lanes = context.pool.size + 1;
  }

  async prepare(signal: AbortSignal): Promise<void> {
    const { downloads, progress } = this.#context;
    const show = () => {
      const download = downloads.progress("model");
      if (download) progress.show("model", download.done, download.total);
    };
    const timer = setInterval(show, 100);
    await unlessAborted(this.fetch(), signal).finally(() => clearInterval(timer));
  }

  /** A batch is short, so it is left to end: its worker has taken longer to load the model. */
  embed(texts: string[]): Promise<Float32Array> {
    // The few texts of an edit take less time than another worker needs to load the model.
    const areFew = texts.length < this.batchSize && this.#batchesUnderWay === 0;
    const pool = areFew ? this.#resident : this.#context.pool;
    this.#batchesUnderWay++;
    return this.#run(pool, texts).finally(() => this.#batchesUnderWay--);
  }

  async embedQuery(text: string): Promise<Float32Array> {
    const parts = this.fetch();
    const mayBeMissing = this.id === builtInEmbedder() && !this.#hasRun;
    if (mayBeMissing && !(await this.#context.downloads.isKept("model"))) {
      // It may be in memory all the same, if the disk is full.
      const downloading = failure("model", "The model is still downloading.");
      await Promise.race([parts, Promise.reject(downloading)]);
    }
    return this.#run(this.#resident, [text]);
  }

  warmUp(): void {
    const { page, nextRevision } = this.#context;
    const wasMissing = this.#context.downloads.isKept("model").then((isKept) => !isKept);
    // A failure shows when a query needs the model.
    void this.#run(this.#resident, ["warm up"]).then(
      async () => (await wasMissing) && page.update({ revision: nextRevision() }),
      () => {},
    );
  }

  fetch(): Promise<[Module, ModelFiles]> {
    if (!this.#parts) {
      const module = embedderModule().then(this.#context.module);
      this.#parts = Promise.all([module, this.#read()]).catch((error) => {
        this.#parts = undefined;
        throw failure(
          "model",
          `The model is not available, so search goes by keywords and the word table. ${sentence(error)}`,
        );
      });
      this.#parts.catch(() => {});
    }
    return this.#parts;
  }

  async #run(pool: Pool, texts: string[]): Promise<Float32Array> {
    const [module, { model, tokenizer }] = await this.fetch();
    const task = async (member: Member) => {
      if (member.model !== this.id) await member.tasks.loadModel(module, model, tokenizer);
      member.model = this.id;
      this.#hasRun = true;
      return member.tasks.embed(texts);
    };
    const run = () => pool.run(task, { signal: NEVER, patience: PATIENCE_SECONDS });
    try {
      return await run().catch(run);
    } catch (error) {
      if (problemOf(error).cause !== "internal") throw error;
      throw failure("model", `The model could not be run: ${sentence(error)}`);
    }
  }
}

function remote({ page }: Context, choice: RemoteEmbedderChoice): Embedder {
  async function embed(texts: string[], purpose: Purpose): Promise<Float32Array> {
    const refuse = (cause: string) =>
      failure("embedder", `Could not embed with ${choice.model}: ${cause}`);
    if (!choice.baseUrl) throw refuse("choose its provider in the project's settings.");
    const vectors = await page.embed(choice, texts, purpose).catch((error) => {
      throw refuse(sentence(error));
    });
    const isSound = (vector: number[]) =>
      vector.length > 0 && vector.length === vectors[0]?.length && vector.every(Number.isFinite);
    if (vectors.length !== texts.length || !vectors.every(isSound)) {
      throw refuse("its answer is not one vector for each text, all of one length.");
    }
    return Float32Array.from(vectors.flat());
  }
  return {
    isRemote: true,
    batchSize: 20,
    lanes: 4,
    prepare: (signal) => {
      signal.addEventListener("abort", () => void page.abortEmbedding());
      return Promise.resolve();
    },
    embed: (texts, signal) => unlessAborted(embed(texts, "document"), signal),
    embedQuery: (text) => embed([maskSecrets(text)], "query"),
    fetch: () => Promise.resolve(),
    warmUp: () => {},
  };
}
