/** The wasm module in `../probe`. */
import { expose } from "/node_modules/comlink/dist/esm/comlink.mjs";
import { bytesOf, jsonOf, timed } from "./common.js";

let probe;

expose({
  async load() {
    probe = await import("/probe/module.js");
    await probe.default({ module_or_path: await bytesOf("/probe/module_bg.wasm") });
  },

  /** The files are in memory before the clock starts. */
  async parse(path) {
    const encoder = new TextEncoder();
    const files = (await jsonOf(path)).map(([grammar, text]) => [grammar, encoder.encode(text)]);
    const parser = new probe.BareParser();
    let parsed = 0;
    const ms = await timed(() => {
      for (const [grammar, bytes] of files) parsed += parser.parse(grammar, bytes);
    });
    return { ms, parsed };
  },

  recall: async (path, vectors) => probe.recall(await bytesOf(path), Float32Array.from(vectors), 10),
});
