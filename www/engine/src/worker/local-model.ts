/** A model that runs in this browser: the built-in one, or one that the user brought. */
import { failure, sentence } from "../failure";
import type { EmbedderChoice, LocalModel } from "../wasm/engine/module";
import type { Parts } from "./host";
import { type ModelFiles, readOnnxModel } from "./onnx-models";
import { embedderModule } from "./workers";

export function localModel(
  { database, downloads, workers }: Parts,
  choice: EmbedderChoice,
): LocalModel {
  let files: ModelFiles | undefined;

  async function read(downloaded: (done: number, total: number) => void): Promise<ModelFiles> {
    if (choice.kind === "onnx") return readOnnxModel(database, choice);
    const [model, tokenizer] = await Promise.all([
      downloads.get("model", downloaded),
      downloads.get("tokenizer"),
    ]);
    return { id: "built-in", model, tokenizer };
  }

  return {
    load: async (downloaded) => {
      const parts = Promise.all([read(downloaded), embedderModule().then(workers.module)]);
      [files] = await parts.catch((error) => {
        const what = "The model is not available, so search goes by keywords and the word table.";
        throw failure("model", `${what} ${sentence(error)}`);
      });
    },
    embed: async (texts, isResident, signal) => {
      if (!files) throw new Error("no model is loaded");
      return workers.embed(files, texts, isResident, signal);
    },
  };
}
