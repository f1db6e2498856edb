/** A request that failed: its cause, and the next step. */
import type { Endpoint } from "./types";

/** These are stored with failed turns. */
export type Cause =
  | "key"
  | "payment"
  /** An allowance for the day is used up. */
  | "quota"
  | "model"
  | "address"
  | "rate-limit"
  | "server"
  | "stream"
  | "dropped"
  /** The server hangs. */
  | "silent"
  /** A smaller budget would help. */
  | "overflow"
  /** The model ran out of tokens before it answered. */
  | "length"
  | "filtered"
  /** The provider ended the answer for a reason of its own. */
  | "ended"
  | "tools"
  /** The model wrote a tool call that its server could not read. */
  | "call"
  | "down"
  | "cors"
  | "empty"
  | "other";

export class Failure extends Error {
  constructor(
    override readonly cause: Cause,
    /** What happened, in one sentence. */
    readonly what: string,
    /** The next step. */
    advice = "",
    /** The provider's own words. */
    readonly detail = "",
    /** How long the provider asked us to wait, if it did. */
    readonly retryAfterSeconds?: number,
  ) {
    super(`${what} ${advice}`.trim());
  }

  get fullMessage(): string {
    return this.detail ? `${this.message} It said: ${this.detail}` : this.message;
  }
}

export function dropped(endpoint: Endpoint): Failure {
  const what = `The connection to ${hostOf(endpoint)} was dropped before the answer ended.`;
  return new Failure("dropped", what, "Check the network, and retry.");
}

export function hostOf({ baseUrl }: Endpoint): string {
  return new URL(baseUrl).host;
}

/** Providers repeat a wrong key in their message, and messages are stored and exported. */
export function withoutKey(text: string, key: string): string {
  return key.length < 4 ? text : text.replaceAll(key, "[your key]");
}

export function durationOf(seconds: number): string {
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.ceil(seconds / 60)} minutes`;
  return `${Math.ceil(seconds / 3600)} hours`;
}
