/** The job that has a model describe undocumented functions. It follows the stored order. */
import { computed, effect, signal, untracked } from "@preact/signals";
import { searchable } from "../../answers";
import { engine, type SummaryRequest } from "../../engine";
import { format, messageOf, toast } from "../../ui";
import { askBriefly } from "../providers/ask";
import { type Cause, Failure } from "../providers/failure";
import { UNATTENDED } from "../providers/retry";
import type { Endpoint, Wait } from "../providers/types";
import { budgetFor } from "../settings/budget";
import { connectionTo } from "../settings/keys";
import {
  changeOrder,
  endSummaries,
  order,
  pauseSummaries,
  type SummaryOrder,
  withWrittenIndexed,
} from "./orders";

/** The index gets summaries this many at a time. */
const BATCH = 10;
/** A model that has nothing to say of this many in a row is the wrong model. */
const MOST_SILENCES = 10;
/** These come of one function's code, and the next may fare better. */
const OF_ONE_FUNCTION: Cause[] = ["overflow", "length", "filtered", "ended"];

/** Why the job does not move at present. */
export const waiting = signal<Wait | null>(null);

/** Undefined without an order. */
const isPaused = computed(() => order.value?.paused);
const writable = computed(() => (engine.readOnly.value ? null : searchable.value));

effect(() => {
  const project = writable.value;
  // A paused job runs too, as far as giving the index what a closed tab had left.
  if (!project || isPaused.value === undefined) return;
  const stop = new AbortController();
  // The lock lets a run that was just stopped store what it has, and keeps other tabs out.
  untracked(() => {
    const run = () => new Run(project, stop.signal).toEnd();
    void navigator.locks.request(`dowse-summaries-${project}`, run);
  });
  return () => stop.abort();
});

class Run {
  private silences = 0;

  constructor(
    private readonly project: string,
    private readonly signal: AbortSignal,
  ) {}

  async toEnd(): Promise<void> {
    try {
      while (await this.runBatch());
    } catch (error) {
      if (this.signal.aborted) return;
      const problem = error instanceof Failure ? error.fullMessage : messageOf(error);
      await pauseSummaries(this.project, problem).catch(() => {
        // Where even the pause cannot be stored, this tab still shows it.
        order.value &&= { ...order.value, paused: true, problem };
      });
    }
  }

  /** Says whether to go on. */
  private async runBatch(): Promise<boolean> {
    const { project, signal } = this;
    signal.throwIfAborted();
    const current = await changeOrder(project, (old) => withWrittenIndexed(project, old));
    if (!current || current.paused) return false;
    const requests = await requestsFor(current);
    signal.throwIfAborted();
    for (const request of requests) await this.summarise(current.endpoint, request);
    if (requests.length > 0) return true;

    await endSummaries(project);
    const missing = format.count(current.passedOver.length, "function");
    if (current.passedOver.length > 0) toast(`The model wrote no summary for ${missing}.`);
    return false;
  }

  private async summarise(endpoint: Endpoint, { key, text }: SummaryRequest): Promise<void> {
    let lastFailure = "";
    const reply = await this.ask(endpoint, text).catch((error: unknown) => {
      if (!(error instanceof Failure && OF_ONE_FUNCTION.includes(error.cause))) throw error;
      lastFailure = error.fullMessage;
      return "";
    });
    const summary = await engine.query.summaryIn(reply);
    await this.store(key, summary);
    this.silences = summary ? 0 : this.silences + 1;
    if (this.silences < MOST_SILENCES) return;
    const what = `${endpoint.model} wrote no summary for ${MOST_SILENCES} functions in a row.`;
    throw new Error(`${what} ${lastFailure || "Choose another model."}`);
  }

  private async ask(endpoint: Endpoint, text: string): Promise<string> {
    const { signal } = this;
    const connection = connectionTo(endpoint);
    const { summarise: system } = await engine.query.chatPrompts();
    const request = { system, text, budget: await budgetFor(connection, signal) };
    const onWait = (wait: Wait | null) => void (waiting.value = wait);
    return (await askBriefly(connection, request, { signal, onWait, retry: UNATTENDED })).text;
  }

  /** What was paid for is kept, even if the job was paused or ended meanwhile. */
  private async store(key: string, summary?: string | null): Promise<void> {
    const written = summary ? [{ key, summary }] : [];
    const stored = await changeOrder(this.project, (old) => {
      if (!old) return null;
      const passedOver = summary ? old.passedOver : [...old.passedOver, key];
      return {
        ...old,
        done: old.done + 1,
        passedOver,
        written: [...(old.written ?? []), ...written],
      };
    });
    if (!stored && summary) await engine.addSummaries(this.project, written);
  }
}

async function requestsFor({ total, done, redo, passedOver }: SummaryOrder) {
  const top = Math.min(BATCH, total - done);
  if (top <= 0) return [];
  if (!redo) return (await engine.query.unsummarised({ top, except: passedOver })).requests;
  const request = await engine.query.summaryRequest(redo);
  return request ? [request] : [];
}
