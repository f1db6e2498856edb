/** The models of this suite, from Hugging Face at fixed revisions. */
import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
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
  /** How Ollama shrinks its weights, if it does. */
  quantize?: string;
}

const TOKENIZER = ["tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"];

/** So small a model may never end, and tests want the same answer each time. */
const STEADY = ["stop <|im_end|>", "num_predict 80", "temperature 0"].map(
  (it) => `PARAMETER ${it}`,
);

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
    ...STEADY,
  ].join("\n"),
};

/** The smallest of its family that was trained to call tools, in the form that its card gives. */
export const TOOL_MODEL: Model = {
  name: "smollm2-tools",
  repository: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
  revision: "31b70e2e869a7173562077fd711b654946d38674",
  sha256: "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
  otherFiles: ["config.json", ...TOKENIZER],
  quantize: "q8_0",
  settings: [
    'TEMPLATE """<|im_start|>system',
    "{{ .System }}{{ if .Tools }}",
    "",
    "You have access to the following tools:",
    "<tools>{{ .Tools }}</tools>",
    "",
    "To call tools, reply in this format and with no other text:",
    "<tool_call>[",
    '{"name": "tool_name", "arguments": {"argument": "value"}}',
    "]</tool_call>{{ end }}<|im_end|>",
    '{{ range .Messages }}{{ if eq .Role "user" }}<|im_start|>user',
    "{{ .Content }}<|im_end|>",
    '{{ else if eq .Role "tool" }}<|im_start|>user',
    "<tool_response>",
    "{{ .Content }}",
    "</tool_response><|im_end|>",
    '{{ else if eq .Role "assistant" }}<|im_start|>assistant',
    "{{ .Content }}{{ if .ToolCalls }}<tool_call>[",
    '{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}',
    "{{ end }}]</tool_call>{{ end }}<|im_end|>",
    "{{ end }}{{ end }}<|im_start|>assistant",
    '"""',
    ...STEADY,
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
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.part`, response.body ?? "");
    if (file === WEIGHTS && (await sha256Of(`${path}.part`)) !== model.sha256) {
      throw new Error(`${url} does not have the expected SHA-256`);
    }
    await rename(`${path}.part`, path);
  }
  await writeFile(join(folder, "Modelfile"), `FROM .\n${model.settings}\n`);
  if (model === EMBEDDING_MODEL) await setMeanPooling(folder);
}

async function sha256Of(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const bytes of createReadStream(path)) hash.update(bytes);
  return hash.digest("hex");
}

/** Ollama takes `1_Pooling/config.json` for the model's own, so its setting goes into that. */
async function setMeanPooling(folder: string): Promise<void> {
  const path = join(folder, "config.json");
  const config = JSON.parse(await readFile(path, "utf8"));
  await writeFile(path, JSON.stringify({ ...config, pooling_mode_mean_tokens: true }));
  const modules = [{ type: "sentence_transformers.models.Pooling", path: "." }];
  await writeFile(join(folder, "modules.json"), JSON.stringify(modules));
}
