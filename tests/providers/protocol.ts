/** What a stand-in must know of one provider's wire protocol. */
import type { IncomingHttpHeaders } from "node:http";

/** Request bodies are read loosely: a wrong shape should fail a test, not the compiler. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Json = any;

/** What the model says. */
export interface Speech {
  text?: string;
  reasoning?: string;
  /** A string `input` is sent as it is, so it may be broken JSON. */
  calls?: { name: string; input: object | string }[];
  /** The answer reached the limit on its length. */
  tooLong?: boolean;
  /** The reason for ending, in the provider's own words, if it is another. */
  endsWith?: string;
}

export interface Protocol {
  /** What follows the stand-in's address in the provider's base URL. */
  base: string;
  chatPath: RegExp;
  modelsPath: string;
  contentType: string;
  /** The request headers that a preflight allows, if not all. */
  allowedHeaders?: string[];
  keyIn(headers: IncomingHttpHeaders): string | undefined;
  modelIn(body: Json, path: string): string;
  /** `window` is their context window, which not every provider tells. */
  models(names: string[], window?: number): Json;
  error(status: number, message: string): Json;
  /** Why the real service would answer 400, if it would. */
  objection(body: Json, headers: IncomingHttpHeaders): string | undefined;
  /** The frames of a stream: those that carry the speech, and those that end it. */
  stream(speech: Speech, body: Json): { content: string[]; ending: string[] };
  errorFrame(message: string): string;
}

export const USAGE = { input: 1200, output: 34 };
/** Of the input. Ollama does not tell. */
export const CACHED = 1024;

export const EVENT_STREAM = "text/event-stream; charset=utf-8";

export const data = (value: Json) => `data: ${JSON.stringify(value)}\n\n`;

export const event = (value: Json) => `event: ${value.type}\n${data(value)}`;

export const bearer = (headers: IncomingHttpHeaders) =>
  headers.authorization?.replace(/^Bearer /, "");

/** Cuts text into pieces of a few characters, as models stream it. */
export const pieces = (text = ""): string[] => text.match(/.{1,12}/gsu) ?? [];

export const inputText = (input: object | string) =>
  typeof input === "string" ? input : JSON.stringify(input);

let ids = 0;
export const newId = (prefix: string) => `${prefix}_${++ids}`;
