/** The chat settings, which all projects and tabs share. */
import { computed, signal } from "@preact/signals";
import { field, listAt } from "../providers/json";
import type { Endpoint } from "../providers/types";
import { read, write } from "./storage";

const NAME = "dowse.chat";

export const BUDGET = { least: 1000, most: 1_000_000 };

interface ChatSettings {
  version: 1;
  /** What was last saved for each provider. New conversations use the first. */
  endpoints: Endpoint[];
  /** The most tokens in one request, if the user has set that. See `budget.ts`. */
  budget: number | null;
}

const stored = signal(load());
globalThis.addEventListener?.("storage", () => (stored.value = load()));

export const settings = computed(() => stored.value);
export const chosenEndpoint = computed(() => stored.value.endpoints[0] ?? null);

export function saveSettings({
  endpoint,
  budget,
}: {
  endpoint: Endpoint;
  budget: number | null;
}): void {
  const others = load().endpoints.filter(({ provider }) => provider !== endpoint.provider);
  stored.value = { version: 1, endpoints: [endpoint, ...others], budget };
  write("localStorage", NAME, stored.value);
}

export function isSameEndpoint(a: Endpoint, b: Endpoint): boolean {
  return a.provider === b.provider && a.baseUrl === b.baseUrl && a.model === b.model;
}

export function isBudget(value: unknown): value is number {
  return Number.isInteger(value) && Number(value) >= BUDGET.least && Number(value) <= BUDGET.most;
}

function load(): ChatSettings {
  const found = read("localStorage", NAME);
  const budget = field(found, "budget");
  const endpoints = listAt(found, "endpoints").filter(isEndpoint);
  return { version: 1, endpoints, budget: isBudget(budget) ? budget : null };
}

function isEndpoint(value: unknown): value is Endpoint {
  return ["provider", "baseUrl", "model"].every((name) => typeof field(value, name) === "string");
}
