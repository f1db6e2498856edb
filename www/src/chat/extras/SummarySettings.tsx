import { Pause, Play } from "lucide";
import { useState } from "preact/hooks";
import { engine } from "../../engine";
import { Button, format, Notice } from "../../ui";
import { PROVIDERS } from "../providers/catalog";
import { EndpointFields } from "../settings/EndpointFields";
import { commit, formFor } from "../settings/form";
import { chosenEndpoint } from "../settings/settings";
import { type Attempt, useAttempt } from "../settings/useAttempt";
import type { SummaryOrder } from "./orders";
import { endSummaries, order, setback, setPaused, startSummaries, unstored } from "./summaries";
import { useUpload } from "./useUpload";

export function SummarySettings() {
  const { attempt, report } = useAttempt();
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
        <Progress order={order.value} attempt={attempt} />
      ) : (
        <StartSummaries attempt={attempt} />
      )}
      {report}
    </section>
  );
}

function StartSummaries({ attempt }: { attempt: Attempt }) {
  const chat = chosenEndpoint.value;
  const [form, setForm] = useState(() => formFor(chat?.provider, chat));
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
  const start = () => attempt("Starting", () => startSummaries(commit(form), upload.texts));
  return (
    <>
      <EndpointFields
        idPrefix="summary-"
        form={form}
        providers={Object.keys(PROVIDERS)}
        attempt={attempt}
        onChange={setForm}
      />
      <Notice>
        This sends the code of {functions} (about {format.count(upload.tokens, "token")}) to that
        address, one request each, with secrets masked.
      </Notice>
      <div class="row">
        <Button variant="primary" onClick={start}>
          Send and summarise
        </Button>
        <Button variant="quiet" onClick={() => setOpen(false)}>
          Cancel
        </Button>
      </div>
    </>
  );
}

function Progress({ order, attempt }: { order: SummaryOrder; attempt: Attempt }) {
  const { total, paused, problem, endpoint } = order;
  const done = Math.min(total, order.done + unstored.value);
  const elsewhere = engine.readOnly.value ? " It runs in the tab that writes this project." : "";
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
          onClick={() => attempt("Saving", () => setPaused(!paused))}
        >
          {paused ? "Resume" : "Pause"}
        </Button>
        <Button small variant="quiet" onClick={() => attempt("Ending", endSummaries)}>
          End
        </Button>
      </div>
      {setback.value && <Notice tone="warning">{setback.value}</Notice>}
      {problem && (
        <Notice tone="danger">
          {problem} To change the key or the model, end the job and start it again: what is written
          is kept.
        </Notice>
      )}
    </>
  );
}
