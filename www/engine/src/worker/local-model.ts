/** A model that runs in this browser: the built-in one, or one that the user brought. */
import { failure, sentence } from "../failure";
import type { EmbedderChoice, LocalModel } from "../wasm/engine/module";
import type { Parts } from "./host";
import { type ModelFiles, readOnnxModel } from "./onnx-models";
import { embedderModule } from "./workers";

type Listener = (done: number, total: number) => void;

export function localModel(
  { database, downloads, workers }: Parts,
  choice: EmbedderChoice,
): LocalModel {
  const id = choice.kind === "onnx" ? choice.sha256 : "built-in";
  /** Only a worker that has just started needs the files, and they take tens of megabytes. */
  let held: Pick<WeakRef<ModelFiles>, "deref"> | undefined;

  async function files(downloaded?: Listener): Promise<ModelFiles> {
    const files = held?.deref() ?? (await read(downloaded));
    const isStored = choice.kind === "onnx" || (await downloads.isKept("model"));
    held = isStored ? new WeakRef(files) : { deref: () => files };
    return files;
  }

  async function read(downloaded?: Listener): Promise<ModelFiles> {
    if (choice.kind === "onnx") return readOnnxModel(database, choice);
    const [model, tokenizer] = await Promise.all([
      downloads.get("model", downloaded),
      downloads.get("tokenizer"),
    ]);
    return { model, tokenizer };
  }

  return {
    load: async (downloaded) => {
      const parts = Promise.all([files(downloaded), embedderModule().then(workers.module)]);
      await parts.catch((error) => {
        const what = "The model is not available, so search goes by keywords and the word table.";
        throw failure("model", `${what} ${sentence(error)}`);
      });
    },
    embed: (texts, isResident, signal) => workers.embed({ id, files }, texts, isResident, signal),
  };
}
