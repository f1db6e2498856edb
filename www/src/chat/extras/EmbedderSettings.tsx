import { FolderOpen } from "lucide";
import { useRef, useState } from "preact/hooks";
import { type EmbedderChoice, engine } from "../../engine";
import { Button, format, Notice, Segmented } from "../../ui";
import { PROVIDERS } from "../providers/catalog";
import { hostOf } from "../providers/failure";
import { EndpointFields } from "../settings/EndpointFields";
import { commit, connectionFrom, formFor } from "../settings/form";
import { keyFor, saveKey } from "../settings/keys";
import { type Attempt, useAttempt } from "../settings/useAttempt";
import { useUpload } from "./useUpload";

const KINDS = { "built-in": "Built in", remote: "Endpoint", onnx: "ONNX folder" };
const EMBEDDING_PROVIDERS = Object.keys(PROVIDERS).filter((id) => PROVIDERS[id]?.embeddings);

export function EmbedderSettings({ current }: { current: EmbedderChoice }) {
  const [kind, setKind] = useState(current.kind);
  const { attempt, clear, report } = useAttempt();
  return (
    <section class="stack" aria-label="Embedder">
      <div>
        <h3>Embedder</h3>
        <p class="muted small">
          Search by meaning uses {describe(current)}. Another one embeds the project again, without
          parsing it again.
        </p>
      </div>
      <Segmented
        label="Kind of embedder"
        options={KINDS}
        value={kind}
        onChange={(chosen) => {
          clear();
          setKind(chosen);
        }}
      />
      {kind === "remote" && <Remote current={current} attempt={attempt} onEdit={clear} />}
      {kind === "onnx" && <Onnx attempt={attempt} />}
      {kind === "built-in" && current.kind !== kind && (
        <div class="row">
          <Button variant="primary" onClick={() => use({ kind })}>
            Use the built-in model
          </Button>
        </div>
      )}
      {report}
    </section>
  );
}

function use(embedder: EmbedderChoice): void {
  void engine.configure({ embedder });
}

function describe(choice: EmbedderChoice): string {
  switch (choice.kind) {
    case "built-in":
      return "all-MiniLM-L6-v2, in this browser";
    case "onnx":
      return `${choice.name}, in this browser`;
    case "remote":
      // An imported project names its model, but not where that is served.
      return `${choice.model} at ${choice.baseUrl ? hostOf(choice) : "an address yet to be given"}`;
  }
}

function Remote(props: { current: EmbedderChoice; attempt: Attempt; onEdit: () => void }) {
  const { current, attempt, onEdit } = props;
  const [form, setForm] = useState(() => {
    if (current.kind !== "remote") return formFor("ollama");
    if (current.provider) return formFor(current.provider, current);
    return { ...formFor("ollama"), model: current.model };
  });
  const upload = useUpload("embeddingUpload");
  const what = engine.project.value?.mode === "full" ? "cards and code" : "cards";

  const start = () =>
    attempt("Testing the endpoint", async (signal) => {
      const { baseUrl } = connectionFrom(form);
      const [oldKey, choice] = [keyFor(baseUrl), { kind: "remote", ...commit(form) } as const];
      const dimensions = await engine.testEmbedder(choice).catch((error) => {
        // The key that is filed for this address may be chat's too.
        saveKey(baseUrl, oldKey);
        throw error;
      });
      signal.throwIfAborted();
      use(choice);
      return `Now using ${form.model}, with vectors of ${dimensions} dimensions.`;
    });

  return (
    <>
      <EndpointFields
        idPrefix="embedder-"
        form={form}
        providers={EMBEDDING_PROVIDERS}
        attempt={attempt}
        onChange={(changed) => {
          onEdit();
          setForm(changed);
        }}
      />
      <Notice>
        {upload
          ? `This sends ${format.count(upload.texts, "text")} (${what}, about ${format.count(upload.tokens, "token")}) to that address, with secrets masked. Later it sends each search, and code that changes.`
          : "The amount to be sent is counted once the files are indexed."}
      </Notice>
      <div class="row">
        <Button variant="primary" disabled={!upload} onClick={start}>
          Send and embed
        </Button>
      </div>
    </>
  );
}

function Onnx({ attempt }: { attempt: Attempt }) {
  const input = useRef<HTMLInputElement>(null);
  function add({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const files = [...(currentTarget.files ?? [])];
    currentTarget.value = "";
    if (files.length === 0) return;
    attempt("Checking the model", async () => {
      const choice = await engine.addOnnxModel(files);
      use(choice);
      return `Now using ${describe(choice)}.`;
    });
  }
  return (
    <div class="row">
      <Button icon={FolderOpen} onClick={() => input.current?.click()}>
        Choose a folder
      </Button>
      <p class="muted small">
        A sentence model with its <code>.onnx</code> file and <code>tokenizer.json</code>. Nothing
        leaves this browser.
      </p>
      <input ref={input} data-testid="onnx-folder" type="file" hidden onChange={add} {...FOLDER} />
    </div>
  );
}

/** Preact's types lack this attribute. */
const FOLDER = { webkitdirectory: true };
