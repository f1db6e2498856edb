/** The models of this suite, from Hugging Face at fixed revisions. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

export interface Model {
  /** Its name in Ollama. */
  name: string;
  repository: string;
  revision: string;
  /** Of `model.safetensors`. */
  sha256: string;
  otherFiles: string[];
  /** What its Modelfile says after `FROM`. */
  settings: string;
}

const TOKENIZER = ["tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"];

export const CHAT_MODEL: Model = {
  name: "smollm2",
  repository: "HuggingFaceTB/SmolLM2-135M-Instruct",
  revision: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
  sha256: "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
  otherFiles: ["config.json", ...TOKENIZER],
  settings: [
    'TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}',
    "{{ .Content }}<|im_end|>",
    "{{ end }}<|im_start|>assistant",
    '"""',
    "PARAMETER stop <|im_end|>",
    // So small a model may never end, and tests want the same answer each time.
    "PARAMETER num_predict 80",
    "PARAMETER temperature 0",
  ].join("\n"),
};

export const EMBEDDING_MODEL: Model = {
  name: "minilm",
  repository: "sentence-transformers/all-MiniLM-L6-v2",
  revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
  sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
  otherFiles: ["config.json", ...TOKENIZER],
  settings: "",
};

const WEIGHTS = "model.safetensors";

/** Puts the model and its Modelfile into `folder`. */
export async function download(model: Model, folder: string): Promise<void> {
  const hub = process.env.HF_ENDPOINT || "https://huggingface.co";
  for (const file of [WEIGHTS, ...model.otherFiles]) {
    const path = join(folder, file);
    if (existsSync(path)) continue;
    const url = `${hub}/${model.repository}/resolve/${model.revision}/${file}`;
    console.log(`Downloading ${url}`);
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (file === WEIGHTS && createHash("sha256").update(bytes).digest("hex") !== model.sha256) {
      throw new Error(`${url} does not have the expected SHA-256`);
    }
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.part`, bytes);
    await rename(`${path}.part`, path);
  }
  await writeFile(join(folder, "Modelfile"), `FROM .\n${model.settings}\n`);
  if (model === EMBEDDING_MODEL) await setMeanPooling(folder);
}

/** Ollama takes `1_Pooling/config.json` for the model's own, so its setting goes into that. */
async function setMeanPooling(folder: string): Promise<void> {
  const path = join(folder, "config.json");
  const config = JSON.parse(await readFile(path, "utf8"));
  await writeFile(path, JSON.stringify({ ...config, pooling_mode_mean_tokens: true }));
  const modules = [{ type: "sentence_transformers.models.Pooling", path: "." }];
  await writeFile(join(folder, "modules.json"), JSON.stringify(modules));
}
