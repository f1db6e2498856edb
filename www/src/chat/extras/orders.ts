/** The stored wish for summaries, by which the job continues after a reload. */
import { engine } from "../../engine";
import type { Endpoint } from "../providers/types";

export interface SummaryOrder {
  version: 1;
  endpoint: Endpoint;
  /** How many functions the user agreed to send. The job never sends more. */
  total: number;
  done: number;
  /** The keys of functions that the model gave no summary for. */
  passedOver: string[];
  paused: boolean;
  /** Why the job paused by itself. */
  problem?: string;
}

const KEY = "summaries";

export function summaryOrders(projectId: string) {
  const records = engine.records<SummaryOrder>(projectId, "jobs");
  return {
    get: () => records.get(KEY),
    put: (order: SummaryOrder) => records.put(KEY, order),
    delete: () => records.delete(KEY),
    watch: (listener: () => void) => records.watch(listener),
  };
}
