/** Reads what a provider said of an error, in whichever shape it or its library gives that. */
import { field, listAt, parseOr, stringsAt } from "./json";

export interface Said {
  /** For the user. */
  words: string;
  /** The codes and types beside the words, such as `insufficient_quota`. */
  codes: string;
  /** The HTTP status that an error inside a stream stands for. */
  status?: number;
  waitSeconds?: number;
}

export function saidIn(error: unknown): Said {
  const layers = layersOf(error);
  const details = layers.flatMap((layer) => listAt(layer, "details"));
  const violations = details.flatMap((detail) => listAt(detail, "violations"));
  const codes = [
    ...["code", "type", "status"].flatMap((name) => stringsAt(layers, name)),
    ...stringsAt(violations, "quotaId"),
  ];
  const status = layers
    .flatMap((layer) => ["statusCode", "code"].map((name) => Number(field(layer, name))))
    .find((code) => code >= 400 && code < 600);
  const words = wordsOf(layers.at(-1));
  const delay = ASKED_WAIT.exec(words)?.[1] ?? stringsAt(details, "retryDelay")[0];
  return {
    words,
    codes: codes.join(" "),
    status,
    waitSeconds: delay ? secondsIn(delay) : undefined,
  };
}

/**
 * Where the next layer is. Libraries wrap the provider's error, and OpenRouter wraps that of the
 * model's own host, under the words "Provider returned error".
 */
const WRAPPED_IN = [
  ["responseBody"],
  ["response", "error"],
  ["error"],
  ["metadata", "raw"],
  ["message"],
  ["detail"],
];
const MOST_LAYERS = 12;

/** From the outermost error to its words. */
function layersOf(error: unknown): unknown[] {
  const layers: unknown[] = [];
  for (let next = error; next && layers.length < MOST_LAYERS;) {
    const value = typeof next === "string" && /^\s*[[{]/.test(next) ? parseOr(next, next) : next;
    const layer: unknown = Array.isArray(value) ? value[0] : value;
    layers.push(layer);
    next = WRAPPED_IN.map((path) => path.reduce(field, layer)).find(Boolean);
  }
  return layers;
}

function wordsOf(layer: unknown): string {
  if (typeof layer === "string") return /^\s*<(!doctype|html)/i.test(layer) ? "" : layer.trim();
  // A validator repeats the request, whose code may speak of keys or limits itself.
  return (
    JSON.stringify(layer, (name, value: unknown) => (name === "input" ? undefined : value)) ?? ""
  );
}

/** A page sees `Retry-After` only if the server exposes it, but most name the wait in words too. */
const ASKED_WAIT = /(?:try again|retry) (?:in|after) ((?:[\d.]+ ?[hms]+)+)/i;
const UNIT_SECONDS: Record<string, number> = { h: 3600, m: 60, s: 1, ms: 0.001 };

/** Of a duration such as `7m12.5s`, rounded up. */
function secondsIn(duration: string): number | undefined {
  const terms = [...duration.toLowerCase().matchAll(/([\d.]+) ?(ms|[hms])/g)];
  const seconds = terms.reduce(
    (sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_SECONDS[unit] ?? 0),
    0,
  );
  return Number.isFinite(seconds) ? Math.ceil(seconds) : undefined;
}

/** `Retry-After` is a number of seconds or a date. */
export function retryAfter(headers: Headers): number | undefined {
  const value = headers.get("retry-after")?.trim();
  if (!value) return undefined;
  const seconds = Number.isNaN(Number(value)) ? (Date.parse(value) - Date.now()) / 1000 : +value;
  return Number.isFinite(seconds) ? Math.max(0, Math.ceil(seconds)) : undefined;
}
