/** Asking a model, whoever serves it. */
import { withAmendments } from "./amend";
import { providerOf } from "./catalog";
import { requireSpeech } from "./ending";
import { dropped, Failure } from "./failure";
import { field } from "./json";
import { hasBegun, proseIn } from "./parts";
import { streamFailure } from "./refusal";
import { INTERACTIVE, nextWait, type RetryPolicy, sleep } from "./retry";
import { fetchFor, type SentRequest } from "./transport";
import type { Connection, ModelRequest, Reply, Wait } from "./types";
import { Watchdog } from "./watchdog";
import { Wire } from "./wire";

export interface AskOptions {
  signal: AbortSignal;
  onRequest?: (request: SentRequest) => void;
  /** Hears the reply grow. If it returns true, the rest is not waited for. */
  onReply?: (reply: Reply) => boolean | void;
  /** Hears why nothing comes, and null when that is over. */
  onWait?: (wait: Wait | null) => void;
  /** By default a rate limit is waited for, and nothing else. */
  retry?: RetryPolicy;
}

/** Rejects with a `Failure`, or with the signal's reason. */
export async function ask(
  connection: Connection,
  request: ModelRequest,
  options: AskOptions,
): Promise<Reply> {
  const { signal, onWait, retry = INTERACTIVE } = options;
  const waits: number[] = [];
  let isShown = false;
  const onReply = (reply: Reply) => {
    isShown ||= !request.isOneOff && hasBegun(reply.parts);
    return options.onReply?.(reply);
  };
  for (;;) {
    try {
      return await askOnce(connection, request, { ...options, onReply });
    } catch (error) {
      // Another attempt would overwrite the part that the user has seen, and paid for.
      if (!(error instanceof Failure) || isShown) throw error;
      const seconds = nextWait(error, waits, retry);
      if (seconds === null) throw error;
      waits.push(seconds);
      onWait?.({ next: "retry", message: error.what, until: Date.now() + seconds * 1000 });
      await sleep(seconds, signal).finally(() => onWait?.(null));
    }
  }
}

async function askOnce(
  connection: Connection,
  request: ModelRequest,
  { signal: outer, onRequest, onReply, onWait }: AskOptions,
): Promise<Reply> {
  const provider = providerOf(connection.provider);
  if (provider.needsKey && !connection.key) {
    const what = `This tab has no API key for ${provider.name}.`;
    throw new Failure("key", what, "Add it in the settings.");
  }
  const watchdog = new Watchdog(connection, request, onWait);
  const signal = AbortSignal.any([outer, watchdog.signal]);
  const hangUp = new AbortController();
  const guarded = fetchFor(connection, AbortSignal.any([signal, hangUp.signal]), onRequest);
  const wire = new Wire(withAmendments(guarded), () => watchdog.heard());
  let reply: Reply = { parts: [] };
  try {
    for await (reply of provider.stream(request, connection, wire.fetch)) {
      watchdog.progressed(hasBegun(reply.parts));
      if (onReply?.(reply)) return reply;
    }
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Failure) throw error;
    if (!wire.opened) throw new Failure("other", `The request was not sent. ${String(error)}`);
    if (!ENDED_EARLY.test(String(field(error, "message")))) throw streamFailure(error, connection);
  } finally {
    watchdog.stop();
    hangUp.abort();
  }
  outer.throwIfAborted();
  requireSpeech(reply, connection);
  // An answer is whole once the provider says so, even if the server then hangs.
  if (reply.ending) return reply;
  signal.throwIfAborted();
  if (wire.saidDone) return { ...reply, ending: "complete" };
  throw wire.error ? streamFailure(wire.error, connection) : dropped(connection);
}

/** How the libraries report a stream without a last word. */
const ENDED_EARLY = /ended without a finish reason|Did not receive done/;

const LONGEST_SHORT_ANSWER = 600;

export interface ShortRequest {
  system: string;
  text: string;
  budget: number;
}

/** Asks for a few words. A model that rambles is cut short. */
export async function askBriefly(
  connection: Connection,
  { system, text, budget }: ShortRequest,
  options: Omit<AskOptions, "onReply">,
): Promise<Pick<Reply, "usage"> & { text: string }> {
  const messages = [{ role: "user" as const, text }];
  const request = { system, messages, tools: [], budget, isOneOff: true };
  const onReply = ({ parts }: Reply) => proseIn(parts).text.length > LONGEST_SHORT_ANSWER;
  const { parts, usage } = await ask(connection, request, { ...options, onReply });
  return { text: proseIn(parts).text.slice(0, LONGEST_SHORT_ANSWER).toWellFormed(), usage };
}

/** Asks for one line of text. */
export async function askForLine(
  ...args: Parameters<typeof askBriefly>
): Promise<Pick<Reply, "usage"> & { line: string }> {
  const { text, usage } = await askBriefly(...args);
  const lines = text.split("\n").map((line) => line.trim());
  // Small models announce their answer, or fence it.
  const line = lines.find((line) => !/^(```.*|.*:|)$/.test(line)) ?? "";
  return { line: line.replace(/^["“](.*)["”]$/, "$1"), usage };
}
