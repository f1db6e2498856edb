/** The token budget: the user's own, or one that follows the model's context window. */
import { signal } from "@preact/signals";
import { PROVIDERS } from "../providers/catalog";
import type { Connection, Endpoint } from "../providers/types";
import { contextWindow } from "../providers/window";
import { BUDGET, settings } from "./settings";

/** More would cost more for each question, and pass the smallest accounts' tokens a minute. */
const CAP = 24_000;
/** With the reply it fits a window of 16,384, and a laptop still reads it in bearable time. */
const LOCAL_BUDGET = 12_000;
const REPLY = { tokens: 4096, share: 0.25 };
/** A model's own count may be above Dowse's estimate. */
const ESTIMATE_SHARE = 0.85;
const ROUNDING = 500;
const LOOKUP_MILLISECONDS = 4000;

/** By address and model, for as long as the tab lives. Null if the provider does not tell. */
const windows = signal<ReadonlyMap<string, number | null>>(new Map());

const idOf = ({ baseUrl, model }: Endpoint) => `${baseUrl} ${model}`;

/** The budget of a question. Never rejects: what fails here fails again in the question, and is named. */
export async function budgetFor(connection: Connection, signal: AbortSignal): Promise<number> {
  if (settings.peek().budget === null) await learnWindow(connection, signal);
  return knownBudget(connection);
}

/** The same, from what is known of the model so far. */
export function knownBudget(endpoint: Endpoint): number {
  return settings.value.budget ?? defaultBudget(endpoint.provider, knownWindow(endpoint));
}

export function knownWindow(endpoint: Endpoint): number | null {
  return windows.value.get(idOf(endpoint)) ?? null;
}

export async function learnWindow(connection: Connection, outer: AbortSignal): Promise<void> {
  if (windows.peek().has(idOf(connection))) return;
  const signal = AbortSignal.any([outer, AbortSignal.timeout(LOOKUP_MILLISECONDS)]);
  const window = await contextWindow(connection, signal).catch(() => undefined);
  if (window !== undefined) windows.value = new Map(windows.peek()).set(idOf(connection), window);
}

export function defaultBudget(provider: string, window: number | null): number {
  // The hosted services' current models all have large windows, though not all say so.
  if (window === null) return PROVIDERS[provider]?.needsKey ? CAP : LOCAL_BUDGET;
  const room = (window - Math.min(REPLY.tokens, window * REPLY.share)) * ESTIMATE_SHARE;
  // Ollama tells what the model could take, and then needs memory for all that it is given.
  const cap = provider === "ollama" ? LOCAL_BUDGET : CAP;
  return Math.max(BUDGET.least, Math.min(cap, Math.floor(room / ROUNDING) * ROUNDING));
}
