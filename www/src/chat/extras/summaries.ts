/** The job that has a model describe undocumented functions. It follows the stored order. */
import { computed, effect, signal, untracked } from "@preact/signals";
import { projectId } from "../../answers";
import { engine, type Summary, type SummaryRequest } from "../../engine";
import { messageOf } from "../../ui";
import { askForLine } from "../providers/ask";
import { Failure } from "../providers/failure";
import { UNATTENDED } from "../providers/retry";
import type { Endpoint, Wait } from "../providers/types";
import { budgetFor } from "../settings/budget";
import { connectionTo } from "../settings/keys";
import { type SummaryOrder, summaryOrders } from "./orders";

/** Summaries are stored this many at a time, since each change makes the index plan anew. */
const BATCH = 10;
/** A model that has nothing to say of this many in a row is the wrong model. */
const MOST_SILENCES = BATCH;

export const order = signal<SummaryOrder | null>(null);
/** Summaries that are written but not stored yet. */
export const unstored = signal(0);
/** Set while the job waits to try again. */
export const setback = signal<string | null>(null);

const shouldRun = computed(
  () => order.value?.paused === false && engine.ready.value !== "none" && !engine.readOnly.value,
);

effect(() => {
  const project = projectId.value;
  order.value = null;
  if (!project) return;
  const orders = summaryOrders(project);
  // The engine itself reports a store that cannot be read.
  const read = async () => {
    const stored = await orders.get().catch(() => undefined);
    if (projectId.value === project) order.value = stored ?? null;
  };
  void read();
  return orders.watch(() => void read());
});

effect(() => {
  const project = projectId.value;
  if (!project || !shouldRun.value) return;
  const stop = new AbortController();
  // The lock lets a run that was just stopped store what it has, and keeps other tabs out.
  untracked(() => {
    void navigator.locks.request(`dowse-summaries-${project}`, () => run(project, stop.signal));
  });
  return () => stop.abort();
});

export async function startSummaries(endpoint: Endpoint, total: number): Promise<void> {
  await store(projectId.value, {
    version: 1,
    endpoint,
    total,
    done: 0,
    passedOver: [],
    paused: false,
  });
}

export async function setPaused(paused: boolean): Promise<void> {
  await amend(projectId.value, () => ({ paused, problem: undefined }));
}

/** Keeps the summaries that were written. */
export async function endSummaries(): Promise<void> {
  await store(projectId.value, null);
}

async function run(project: string, signal: AbortSignal): Promise<void> {
  try {
    for (;;) {
      const current = await summaryOrders(project).get();
      if (!current || current.paused || signal.aborted) return;
      const top = Math.min(BATCH, current.total - current.done);
      const { requests } = await engine.query.unsummarised({ top, except: current.passedOver });
      signal.throwIfAborted();
      if (requests.length === 0) return await store(project, null);
      await runBatch(project, current.endpoint, requests, signal);
    }
  } catch (error) {
    if (signal.aborted) return;
    const problem = error instanceof Failure ? error.fullMessage : messageOf(error);
    await amend(project, () => ({ paused: true, problem })).catch(() => (setback.value = problem));
  }
}

async function runBatch(
  project: string,
  endpoint: Endpoint,
  requests: SummaryRequest[],
  signal: AbortSignal,
): Promise<void> {
  const { summarise: system } = await engine.query.chatPrompts();
  const written: Summary[] = [];
  const silent: string[] = [];
  try {
    for (const { key, text } of requests) {
      const summary = await summarise(endpoint, system, text, signal);
      if (summary) written.push({ key, summary });
      else silent.push(key);
      unstored.value++;
    }
    if (silent.length >= MOST_SILENCES) throw new Error(`${endpoint.model} writes no summaries.`);
  } finally {
    // What was paid for is kept, even if the job was paused meanwhile.
    await engine.addSummaries(project, written);
    if (projectId.value === project) {
      await amend(project, ({ done, passedOver }) => ({
        done: done + written.length + silent.length,
        passedOver: [...passedOver, ...silent],
      }));
    }
    unstored.value = 0;
  }
}

async function summarise(endpoint: Endpoint, system: string, text: string, signal: AbortSignal) {
  const connection = connectionTo(endpoint);
  const request = { system, text, budget: await budgetFor(connection, signal) };
  const onWait = (wait: Wait | null) => void (setback.value = wait?.message ?? null);
  try {
    const { line } = await askForLine(connection, request, { signal, onWait, retry: UNATTENDED });
    return firstSentence(line);
  } catch (error) {
    if (error instanceof Failure && error.cause === "overflow") return "";
    throw error;
  } finally {
    setback.value = null;
  }
}

function firstSentence(text: string): string {
  const [first] = new Intl.Segmenter("en", { granularity: "sentence" }).segment(text);
  return first?.segment.trim() ?? "";
}

/** Changes take turns, so that a pause is not lost under the job's own progress. */
function amend(project: string | null, changes: (old: SummaryOrder) => Partial<SummaryOrder>) {
  return navigator.locks.request("dowse-summary-order", async () => {
    const old = project && (await summaryOrders(project).get());
    if (old) await write(project, { ...old, ...changes(old) });
  });
}

function store(project: string | null, next: SummaryOrder | null) {
  return navigator.locks.request("dowse-summary-order", () => write(project, next));
}

async function write(project: string | null, next: SummaryOrder | null): Promise<void> {
  if (!project) return;
  await (next ? summaryOrders(project).put(next) : summaryOrders(project).delete());
  if (projectId.value === project) order.value = next;
}
