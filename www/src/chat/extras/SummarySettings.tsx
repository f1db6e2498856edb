import { Pause, Play } from "lucide";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { engine, type SummaryRow } from "../../engine";
import { Button, format, Notice } from "../../ui";
import { PROVIDERS } from "../providers/catalog";
import type { Endpoint } from "../providers/types";
import { EndpointFields } from "../settings/EndpointFields";
import { commit, formFor } from "../settings/form";
import { chosenEndpoint } from "../settings/settings";
import { type Attempt, useAttempt } from "../settings/useAttempt";
import { WaitNotice } from "../settings/WaitNotice";
import {
  endSummaries,
  order,
  pauseSummaries,
  resumeSummaries,
  startSummaries,
  summariesVersion,
  type SummaryOrder,
} from "./orders";
import { waiting } from "./summaries";
import { SummaryList } from "./SummaryList";
import { useUpload } from "./useUpload";

interface Props {
  project: string;
  attempt: Attempt;
}

export function SummarySettings({ project }: { project: string }) {
  const { attempt, report } = useAttempt();
  const [redone, setRedone] = useState<SummaryRow | null>(null);
  const props = { project, attempt };
  return (
    <section class="stack" aria-label="Summaries">
      <div>
        <h3>Summaries</h3>
        <p class="muted small">
          A model writes one sentence for each undocumented function, the important ones first, so
          that search finds them by meaning. A small model is enough.
        </p>
      </div>
      {order.value ? (
        <Progress order={order.value} {...props} />
      ) : redone ? (
        <Redo key={redone.key} row={redone} onClose={() => setRedone(null)} {...props} />
      ) : (
        <Start key={summariesVersion.value} {...props} />
      )}
      {report}
      <SummaryList project={project} onRedo={order.value ? undefined : setRedone} />
    </section>
  );
}

function Start({ project, attempt }: Props) {
  const [isOpen, setOpen] = useState(false);
  const upload = useUpload("summaryUpload");
  if (!upload) return <p class="muted small">Counting the functions…</p>;
  if (upload.texts === 0) {
    return <Notice tone="success">Every function has a doc or a summary.</Notice>;
  }
  const functions = format.count(upload.texts, "function");
  if (!isOpen) {
    return (
      <div class="row">
        <Button onClick={() => setOpen(true)}>Summarise {functions}…</Button>
      </div>
    );
  }
  const start = (endpoint: Endpoint) => startSummaries(project, { endpoint, total: upload.texts });
  return (
    <ModelForm attempt={attempt} onSend={start} onCancel={() => setOpen(false)}>
      This sends the code of {functions} (about {format.count(upload.tokens, "token")}) to that
      address, one request each, with secrets masked.
    </ModelForm>
  );
}

function Redo({
  project,
  attempt,
  row,
  onClose,
}: Props & { row: SummaryRow; onClose: () => void }) {
  const start = (endpoint: Endpoint) =>
    startSummaries(project, { endpoint, total: 1, redo: row.key }).then(onClose);
  return (
    <ModelForm attempt={attempt} onSend={start} onCancel={onClose}>
      This sends the code of <code>{row.name}</code> to that address, with secrets masked. Its
      summary stays until a new one has come.
    </ModelForm>
  );
}

interface ModelFormProps {
  attempt: Attempt;
  /** By default the chat's. */
  endpoint?: Endpoint;
  onSend: (endpoint: Endpoint) => Promise<void>;
  onCancel: () => void;
  /** Says what will be sent. */
  children: ComponentChildren;
}

function ModelForm({
  attempt,
  endpoint = chosenEndpoint.value ?? undefined,
  onSend,
  onCancel,
  children,
}: ModelFormProps) {
  const [form, setForm] = useState(() => formFor(endpoint?.provider, endpoint));
  const top = useRef<HTMLDivElement>(null);
  // The button that opened it is gone, or far below.
  useEffect(() => top.current?.querySelector("select")?.focus(), []);
  return (
    <div ref={top} class="stack">
      <EndpointFields
        idPrefix="summary-"
        form={form}
        providers={Object.keys(PROVIDERS)}
        attempt={attempt}
        onChange={setForm}
      />
      <Notice>{children}</Notice>
      <div class="row">
        <Button variant="primary" onClick={() => attempt("Starting", () => onSend(commit(form)))}>
          Send and summarise
        </Button>
        <Button variant="quiet" onClick={onCancel}>
          Cancel
        </Button>
      </div>
    </div>
  );
}

function Progress({ project, attempt, order }: Props & { order: SummaryOrder }) {
  const { total, done, paused, problem, endpoint } = order;
  const [isChanging, setChanging] = useState(false);
  const elsewhere = engine.readOnly.value ? " It runs in the tab that writes this project." : "";
  const toggle = paused ? resumeSummaries : pauseSummaries;
  const resume = (other: Endpoint) =>
    resumeSummaries(project, other).then(() => setChanging(false));
  return (
    <>
      <progress class="chat-progress" aria-label="Summaries written" max={total} value={done} />
      <div class="row">
        <p class="small">
          {paused ? "Paused at " : ""}
          {format.number(done)} of {format.number(total)}, by {endpoint.model}.{elsewhere}
        </p>
        <Button
          small
          class="push"
          icon={paused ? Play : Pause}
          onClick={() => attempt("Saving", () => toggle(project))}
        >
          {paused ? "Resume" : "Pause"}
        </Button>
        <Button
          small
          variant="quiet"
          onClick={() => attempt("Ending", () => endSummaries(project))}
        >
          End
        </Button>
      </div>
      {waiting.value && <WaitNotice wait={waiting.value} />}
      {problem && <Notice tone="danger">{problem}</Notice>}
      {paused && !isChanging && (
        <div class="row">
          <Button small onClick={() => setChanging(true)}>
            Change the key or the model…
          </Button>
        </div>
      )}
      {paused && isChanging && (
        <ModelForm
          attempt={attempt}
          endpoint={endpoint}
          onSend={resume}
          onCancel={() => setChanging(false)}
        >
          This sends the code of {format.count(total - done, "more function")} to that address, with
          secrets masked.
        </ModelForm>
      )}
    </>
  );
}
