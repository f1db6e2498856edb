/** Sentence models that the user brings. They are stored once, for any project to use. */
import { sha256 } from "../downloads/checked-download";
import { failure } from "../failure";
import type { EmbedderChoice } from "../wasm/engine/module";
import type { Database } from "./database";

export interface ModelFiles {
  model: Uint8Array;
  tokenizer: Uint8Array;
}

type OnnxChoice = Extract<EmbedderChoice, { kind: "onnx" }>;

/** Records of no project. */
const PLACE = ["", "onnx-models"] as const;
/** A hub's folder holds several exports of one model. */
const PREFERRED = ["model_quantized.onnx", "model.onnx"];
/** Each worker holds the model twice while loading it, in at most 4 GB. */
const MOST_BYTES = 1 << 30;

export async function pickOnnxModel(files: File[]): Promise<[OnnxChoice, ModelFiles]> {
  const named = (name: string) => files.find((file) => file.name.toLowerCase() === name);
  const model =
    PREFERRED.map(named).find(Boolean) ?? files.find(({ name }) => /\.onnx$/i.test(name));
  const tokenizer = named("tokenizer.json");
  if (!model || !tokenizer) {
    const missing = model ? "tokenizer.json" : "an .onnx file";
    throw failure(
      "model",
      `A model is an .onnx file and its tokenizer.json; ${missing} is missing.`,
    );
  }
  if (model.size > MOST_BYTES)
    throw failure("model", `${model.name} is larger than 1 GiB, the limit.`);
  const bytes = new Uint8Array(await model.arrayBuffer());
  const name = model.webkitRelativePath.split("/")[0] || model.name;
  const choice = { kind: "onnx", name, sha256: await sha256(bytes) } as const;
  return [choice, { model: bytes, tokenizer: new Uint8Array(await tokenizer.arrayBuffer()) }];
}

/** `undefined` deletes. */
export function storeOnnxModel(database: Database, sha256: string, files: ModelFiles | undefined) {
  return database.setRecord(...PLACE, sha256, files);
}

export async function readOnnxModel(database: Database, choice: OnnxChoice): Promise<ModelFiles> {
  const files = (await database.getRecord(...PLACE, choice.sha256)) as ModelFiles | undefined;
  if (!files) throw failure("model", `Add the files of ${choice.name} in the project's settings.`);
  return files;
}
