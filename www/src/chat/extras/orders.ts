/** The stored wish for summaries, by which the job continues after a reload. */
import { effect, signal } from "@preact/signals";
import { projectId } from "../../answers";
import { engine, type Summary } from "../../engine";
import type { Endpoint } from "../providers/types";

export interface SummaryOrder {
  version: 1;
  endpoint: Endpoint;
  /** How many functions the user agreed to send. The job never sends more. */
  total: number;
  done: number;
  /** The key of the one summary to replace, if that is the job. */
  redo?: string;
  /**
   * Summaries that the index does not have yet. Each change makes it plan anew, so they are stored
   * here as they arrive, and move there some at a time.
   */
  written?: Summary[];
  /** The keys of functions that the model gave no summary for. */
  passedOver: string[];
  paused: boolean;
  /** Why the job paused by itself. */
  problem?: string;
}

/** That of the open project. */
export const order = signal<SummaryOrder | null>(null);

const KEY = "summaries";
const recordsOf = (project: string) => engine.records<SummaryOrder>(project, "jobs");

/** Keeps `order` as it is stored, also when another tab changes that. */
export function followOrders(): void {
  effect(() => {
    const project = projectId.value;
    order.value = null;
    if (!project) return;
    // The engine itself reports a store that cannot be read.
    const read = () => void changeOrder(project, (stored) => stored).catch(() => {});
    read();
    return recordsOf(project).watch(read);
  });
}

type Stored = SummaryOrder | null;

/** Changes take turns, so that a pause is not lost under the job's own progress. Null ends the job. */
export async function changeOrder(
  project: string,
  change: (old: Stored) => Stored | Promise<Stored>,
): Promise<Stored> {
  return await navigator.locks.request(`dowse-summary-order-${project}`, async () => {
    const records = recordsOf(project);
    const old = (await records.get(KEY)) ?? null;
    const next = await change(old);
    if (next !== old) await (next ? records.put(KEY, next) : records.delete(KEY));
    if (projectId.peek() === project) order.value = next;
    return next;
  });
}

export async function startSummaries(
  project: string,
  wish: Pick<SummaryOrder, "endpoint" | "total" | "redo">,
): Promise<void> {
  const begun = { version: 1, ...wish, done: 0, passedOver: [], paused: false } satisfies Stored;
  // Another tab may have been first.
  await changeOrder(project, (old) => old ?? begun);
}

export async function pauseSummaries(project: string, problem?: string): Promise<void> {
  await changeOrder(project, (old) => old && { ...old, paused: true, problem });
}

/** With another model, if one is given. */
export async function resumeSummaries(project: string, endpoint?: Endpoint): Promise<void> {
  await changeOrder(
    project,
    (old) =>
      old && { ...old, endpoint: endpoint ?? old.endpoint, paused: false, problem: undefined },
  );
}

/** Keeps the summaries that were written. */
export async function endSummaries(project: string): Promise<void> {
  await changeOrder(project, (old) => withWrittenIndexed(project, old).then(() => null));
}

/** Counts the indexed batches, so that what shows them can ask again. */
export const summariesVersion = signal(0);

export async function withWrittenIndexed(project: string, old: Stored): Promise<Stored> {
  if (!old?.written?.length) return old;
  await engine.addSummaries(project, old.written);
  summariesVersion.value++;
  return { ...old, written: [] };
}
