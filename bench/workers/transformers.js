/** transformers.js on one core, through its feature-extraction pipeline. */
import { expose } from "/node_modules/comlink/dist/esm/comlink.mjs";
import { env, pipeline } from "../node_modules/@huggingface/transformers/dist/transformers.js";
import { published, sortedBatches, timed } from "./common.js";

// The default, Asyncify build is there for WebGPU, and is the slower one on a processor.
const RUNTIME =
  "/bench/node_modules/@huggingface/transformers/node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded";

const SETTINGS = {
  "config.json": { model_type: "bert" },
  "tokenizer_config.json": {
    tokenizer_class: "BertTokenizer",
    model_max_length: 256,
    pad_token: "[PAD]",
  },
};
const FILES = { "tokenizer.json": "tokenizer", "model_quantized.onnx": "model" };

let extract;

/** Stands in for the hub, with the very files that Dowse runs. */
async function serveModel(url, options) {
  if (!String(url).includes("/minilm/")) return fetch(url, options);
  const name = String(url).split("/").pop();
  if (name in FILES) return fetch(await published(FILES[name]));
  return name in SETTINGS ? Response.json(SETTINGS[name]) : new Response(null, { status: 404 });
}

const lengthOf = (text) => Math.min(256, extract.tokenizer.encode(text).length);

expose({
  async load() {
    Object.assign(env, { allowLocalModels: true, allowRemoteModels: false, fetch: serveModel });
    Object.assign(env, { useBrowserCache: false, useWasmCache: false });
    env.backends.onnx.wasm.numThreads = 1;
    env.backends.onnx.wasm.wasmPaths = { mjs: `${RUNTIME}.mjs`, wasm: `${RUNTIME}.wasm` };
    extract = await pipeline("feature-extraction", "minilm", { dtype: "q8", device: "wasm" });
    return env.version;
  },

  time(texts, budget) {
    const measured = texts.map((text) => ({ text, length: lengthOf(text) }));
    const batches = sortedBatches(measured, ({ length }) => length, budget);
    return timed(async () => {
      for (const batch of batches) {
        await extract(batch.map(({ text }) => text), { pooling: "mean", normalize: true });
      }
    });
  },
});
