/** A worker of the pool. It is handed compiled modules and bytes, and fetches and stores nothing. */
import { expose, transfer } from "comlink";
import { failure } from "../failure";
import type * as EmbedderBindings from "../wasm/embedder-plain/module";
import type { FileToParse } from "../wasm/engine/module";
import type * as ParserBindings from "../wasm/parser/module";
import { loadSideModule } from "./side-module";

export interface Module {
  name: string;
  compiled: WebAssembly.Module;
}

interface Bindings {
  default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
}

const BINDINGS = import.meta.glob<Bindings>("../wasm/*/module.js");

async function instantiate<T>({ name, compiled }: Module): Promise<T> {
  const bindings = await BINDINGS[`../wasm/${name}/module.js`]?.().catch(() => null);
  if (!bindings) {
    throw failure(
      "download",
      `Could not load the script for ${name}. Check the connection, and reload.`,
    );
  }
  await bindings.default({ module_or_path: compiled });
  return bindings as T;
}

/** One for each pack of grammars. They keep their compiled queries. */
const parsers = new Map<string, ParserBindings.Parser>();

async function newParser(module: Module, pack: Module): Promise<ParserBindings.Parser> {
  const bindings = await instantiate<typeof ParserBindings>(module);
  const main = await bindings.default({ module_or_path: module.compiled });
  const side = await loadSideModule(pack.compiled, main, bindings.functionTable());
  return new bindings.Parser((side.grammars as () => number)());
}

let embedder: EmbedderBindings.Embedder | undefined;

const tasks = {
  /** Announces each file's place before parsing it, so that a trap or a hang can be blamed on it. */
  async parse(module: Module, pack: Module, files: FileToParse[]): Promise<Uint8Array> {
    const parser = parsers.get(pack.name) ?? (await newParser(module, pack));
    parsers.set(pack.name, parser);
    for (const [step, { file, content, fallback }] of files.entries()) {
      postMessage({ step });
      if (typeof content === "string") parser.addUnreadable(file, content);
      else parser.add(file, content, fallback);
    }
    postMessage({ step: files.length });
    return moved(parser.finish());
  },

  async runJob(module: Module, parts: Uint8Array<ArrayBuffer>[]): Promise<Uint8Array[]> {
    const { runJob } = await instantiate<typeof import("../wasm/engine/module")>(module);
    const made = runJob(parts);
    return transfer(
      made,
      made.map((bytes) => bytes.buffer),
    );
  },

  async loadModel(module: Module, model: Uint8Array, tokenizer: Uint8Array): Promise<void> {
    const { Embedder } = await instantiate<typeof EmbedderBindings>(module);
    embedder?.free();
    embedder = new Embedder(model, tokenizer);
  },

  /** The texts' vectors, one after another. */
  embed(texts: string[]): Float32Array {
    if (!embedder) throw new Error("no model is loaded");
    return moved(embedder.embed(texts));
  },
};

function moved<T extends ArrayBufferView>(array: T): T {
  return transfer(array, [array.buffer]);
}

export type Tasks = typeof tasks;

expose(tasks);
