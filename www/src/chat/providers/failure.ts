/** Names why a request failed, from what the provider said. */
import { field, parseOr } from "./json";
import type { Connection, Endpoint } from "./types";

/** These are stored with failed turns. */
export type Cause =
  | "key"
  | "payment"
  | "model"
  | "address"
  | "rate-limit"
  | "server"
  | "stream"
  | "dropped"
  | "overflow"
  | "tools"
  | "down"
  | "cors"
  | "empty"
  | "other";

export class Failure extends Error {
  constructor(
    override readonly cause: Cause,
    message: string,
    /** The provider's own words. */
    readonly detail = "",
    /** How long the provider asked us to wait, if it did. */
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }

  /** Whether the same request may succeed later. */
  get isPassing(): boolean {
    return ["rate-limit", "server", "stream", "dropped", "down"].includes(this.cause);
  }

  get fullMessage(): string {
    return this.detail ? `${this.message} It said: ${this.detail}` : this.message;
  }
}

const LONGEST_DETAIL = 400;

const BAD_KEY =
  /api[ _-]?key (is )?(not valid|invalid|expired)|(invalid|incorrect)[ _-]api[ _-]?key/i;
const NO_CREDIT = /insufficient[ _](quota|balance|credit)|credit balance is too low/i;
const OVERFLOW =
  /context[ _](length|size|window)|(prompt|input) is too long|exceeds the maximum number of tokens/i;
const UNKNOWN_MODEL =
  /model[ _]not[ _](found|exist)|(unknown|invalid|not a valid) model|model\b.{0,100}(not found|not exist)/i;
const NO_TOOLS =
  /(support|unrecognized|unknown|not permitted).{0,60}\b(tool|function)|\b(tool|function).{0,80}(support|requires|not (enabled|allowed|permitted))/i;

export function httpFailure(response: Response, body: string, connection: Connection): Failure {
  const { status } = response;
  const host = hostOf(connection);
  const detail = detailOf(parseOr(body, body), connection.key);
  const fail = (cause: Cause, what: string, advice: string, wait?: number) =>
    new Failure(cause, `${what} (HTTP ${status}). ${advice}`, detail, wait);

  if (status === 401 || BAD_KEY.test(body)) {
    const what = connection.key ? `${host} rejected the API key` : `${host} wants an API key`;
    return fail("key", what, "Check the key in the settings.");
  }
  if (status === 402 || NO_CREDIT.test(body)) {
    return fail("payment", `The account at ${host} is out of credit`, "Check its billing.");
  }
  if (status === 429) {
    const wait = retryAfter(response.headers);
    const advice = wait === undefined ? "Wait a little, then retry." : `Retry in ${wait} s.`;
    return fail("rate-limit", `The rate limit at ${host} was reached`, advice, wait);
  }
  if (status === 413 || OVERFLOW.test(body)) return overflow(connection, detail);
  if (NO_TOOLS.test(detail)) {
    return fail("tools", `${connection.model} does not take tools`, "Choose another model.");
  }
  if (UNKNOWN_MODEL.test(body) || (status === 404 && /\bmodel/i.test(detail))) {
    const what = `${host} has no model named “${connection.model}”`;
    return fail("model", what, "Check the model in the settings.");
  }
  if (status === 404 || status === 405) {
    const advice = "Check the model and the base URL, which often ends in /v1.";
    return fail("address", `The model or the address was not found at ${host}`, advice);
  }
  if (status === 403) {
    return fail("key", `${host} refused access`, "Check that the API key may use this model.");
  }
  if (status >= 500 || status === 408) {
    const wait = retryAfter(response.headers);
    return fail("server", `${host} had a server error`, "Retry in a moment.", wait);
  }
  return fail("other", `${host} refused the request`, "Check the model and the base URL.");
}

/** For an error that came inside a successful response. */
export function streamFailure(error: unknown, connection: Connection): Failure {
  const detail = detailOf(error, connection.key);
  if (OVERFLOW.test(detail)) return overflow(connection, detail);
  return new Failure("stream", `${hostOf(connection)} sent an error while answering.`, detail);
}

export function dropped(connection: Connection): Failure {
  const message = `The connection to ${hostOf(connection)} was dropped before the answer ended.`;
  return new Failure("dropped", message);
}

export function hostOf({ baseUrl }: Endpoint): string {
  return new URL(baseUrl).host;
}

function overflow(connection: Connection, detail: string): Failure {
  const what = `The request is too long for the context window of ${connection.model}.`;
  return new Failure("overflow", `${what} Lower the token budget.`, detail);
}

/** `Retry-After` is a number of seconds or a date. */
function retryAfter(headers: Headers): number | undefined {
  const value = headers.get("retry-after")?.trim();
  if (!value) return undefined;
  const seconds = Number.isNaN(Number(value)) ? (Date.parse(value) - Date.now()) / 1000 : +value;
  return Number.isFinite(seconds) ? Math.max(0, Math.ceil(seconds)) : undefined;
}

/** Providers repeat a wrong key in their message, and messages are stored and exported. */
export function withoutKey(text: string, key: string): string {
  return key.length < 4 ? text : text.replaceAll(key, "[your key]");
}

function detailOf(error: unknown, key: string): string {
  const message = messageIn(error);
  const words = (/^\s*<(!doctype|html)/i.test(message) ? "" : message).trim();
  const safe = withoutKey(words, key);
  return safe.length > LONGEST_DETAIL ? `${safe.slice(0, LONGEST_DETAIL)}…` : safe;
}

function messageIn(error: unknown): string {
  if (typeof error === "string") return error;
  if (Array.isArray(error)) return messageIn(error[0]);
  const inner = field(error, "error") ?? field(error, "message") ?? field(error, "detail");
  return inner === undefined ? (JSON.stringify(error) ?? "") : messageIn(inner);
}
