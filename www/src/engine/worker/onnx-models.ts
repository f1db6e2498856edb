/** Sentence models that the user brings. They are stored once, for any project to use. */
import { failure } from "../failure";
import { sha256 } from "../offline/checked-download";
import type { EmbedderChoice } from "../types";
import type { Context } from "./context";
import { listRecords } from "./project-record";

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

export function storeOnnxModel({ database }: Context, choice: OnnxChoice, files: ModelFiles) {
  return database.setRecord(...PLACE, choice.sha256, files);
}

export async function readOnnxModel(
  { database }: Context,
  choice: OnnxChoice,
): Promise<ModelFiles> {
  const files = (await database.getRecord(...PLACE, choice.sha256)) as ModelFiles | undefined;
  if (!files) throw failure("model", `Add the files of ${choice.name} in the project's settings.`);
  return files;
}

/** Deletes a model that was just given up, unless another project has it. */
export async function dropOnnxModel(context: Context, choice: EmbedderChoice): Promise<void> {
  if (choice.kind !== "onnx") return;
  const choices = (await listRecords(context)).map(({ settings }) => settings.embedder);
  if (choices.some((other) => other.kind === "onnx" && other.sha256 === choice.sha256)) return;
  await context.database.setRecord(...PLACE, choice.sha256, undefined);
}
