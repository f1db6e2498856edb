/** Dowse's embedder, loaded and called as the page's pool does it. */
import { expose } from "/node_modules/comlink/dist/esm/comlink.mjs";
import { bytesOf, published, timed } from "./common.js";

const BATCH = 48;
let embedder;

expose({
  async load(build) {
    const bindings = await import(`/www/engine/src/wasm/${build}/module.js`);
    const [wasm, model, tokenizer] = await Promise.all(
      [build, "model", "tokenizer"].map(async (name) => bytesOf(await published(name))),
    );
    const { memory } = await bindings.default({ module_or_path: wasm });
    const ms = await timed(() => (embedder = new bindings.Embedder(model, tokenizer)));
    return { ms, kernel: embedder.kernel, bytes: memory.buffer.byteLength };
  },

  embed: (texts) => [...embedder.embed(texts)],

  time: (texts) =>
    timed(() => {
      for (let at = 0; at < texts.length; at += BATCH) embedder.embed(texts.slice(at, at + BATCH));
    }),
});
