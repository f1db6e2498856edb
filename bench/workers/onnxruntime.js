/** onnxruntime-web on one core. Tokenizing and pooling are left out of its time. */
import { expose } from "/node_modules/comlink/dist/esm/comlink.mjs";
import { Tokenizer } from "../node_modules/@huggingface/tokenizers/dist/tokenizers.mjs";
import * as ort from "../node_modules/onnxruntime-web/dist/ort.wasm.min.mjs";
import { bytesOf, jsonOf, published, sortedBatches, timed } from "./common.js";

let session, tokenizer;

function inputsOf(rows) {
  const width = rows[0].length;
  const tensor = (value) => {
    const values = rows.flatMap((row) => Array.from({ length: width }, (_, at) => value(row, at)));
    return new ort.Tensor("int64", BigInt64Array.from(values, BigInt), [rows.length, width]);
  };
  return {
    input_ids: tensor((row, at) => row[at] ?? 0),
    attention_mask: tensor((row, at) => at < row.length),
    token_type_ids: tensor(() => 0),
  };
}

const idsOf = (text) => tokenizer.encode(text).ids.slice(0, 256);

expose({
  async load() {
    ort.env.wasm.numThreads = 1;
    tokenizer = new Tokenizer(await jsonOf(await published("tokenizer")), {});
    const model = await bytesOf(await published("model"));
    session = await ort.InferenceSession.create(model, { graphOptimizationLevel: "all" });
    return ort.env.versions.web;
  },

  countTokens: (texts) => texts.reduce((sum, text) => sum + idsOf(text).length, 0),

  time(texts, budget) {
    const batches = sortedBatches(texts.map(idsOf), (ids) => ids.length, budget).map(inputsOf);
    return timed(async () => {
      for (const inputs of batches) await session.run(inputs);
    });
  },
});
