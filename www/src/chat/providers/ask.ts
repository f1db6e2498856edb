/** Asking a model, whoever serves it. */
import { providerOf } from "./catalog";
import { dropped, Failure, streamFailure } from "./failure";
import { field } from "./json";
import { proseIn } from "./parts";
import { fetchFor, type SentRequest } from "./transport";
import type { Connection, ModelRequest, Reply } from "./types";
import { Wire, withoutRefusedFields } from "./wire";

export interface AskOptions {
  signal: AbortSignal;
  onRequest?: (request: SentRequest) => void;
  /** Hears the reply grow. If it returns true, the rest is not waited for. */
  onReply?: (reply: Reply) => boolean | void;
}

/** Rejects with a `Failure`, or with the signal's reason. */
export async function ask(
  connection: Connection,
  request: ModelRequest,
  { signal, onRequest, onReply }: AskOptions,
): Promise<Reply> {
  const provider = providerOf(connection.provider);
  if (provider.needsKey && !connection.key) {
    throw new Failure(
      "key",
      `This tab has no API key for ${provider.name}. Add it in the settings.`,
    );
  }
  const hangUp = new AbortController();
  const guarded = fetchFor(connection, AbortSignal.any([signal, hangUp.signal]), onRequest);
  const wire = new Wire(withoutRefusedFields(guarded));
  let reply: Reply = { parts: [] };
  try {
    for await (reply of provider.stream(request, connection, wire.fetch)) {
      if (onReply?.(reply)) return reply;
    }
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Failure) throw error;
    if (!wire.opened) throw new Failure("other", `The request was not sent. ${String(error)}`);
    if (!ENDED_EARLY.test(String(field(error, "message")))) throw streamFailure(error, connection);
  } finally {
    hangUp.abort();
  }
  signal.throwIfAborted();
  if (reply.ending) return reply;
  if (wire.saidDone) return { ...reply, ending: "complete" };
  throw wire.error ? streamFailure(wire.error, connection) : dropped(connection);
}

/** How the libraries report a stream without a last word. */
const ENDED_EARLY = /ended without a finish reason|Did not receive done/;

const LONGEST_SHORT_ANSWER = 600;

/** Asks for one line of text. A model that rambles is cut short. */
export async function askForLine(
  connection: Connection,
  { system, text, budget }: { system: string; text: string; budget: number },
  options: Omit<AskOptions, "onReply">,
): Promise<Pick<Reply, "usage"> & { line: string }> {
  const request = { system, messages: [{ role: "user" as const, text }], tools: [], budget };
  const onReply = ({ parts }: Reply) => proseIn(parts).text.length > LONGEST_SHORT_ANSWER;
  const { parts, usage } = await ask(connection, request, { ...options, onReply });
  const lines = proseIn(parts).text.slice(0, LONGEST_SHORT_ANSWER).split("\n");
  // Small models announce their answer, or fence it.
  const line = lines.map((line) => line.trim()).find((line) => !/^(```.*|.*:|)$/.test(line)) ?? "";
  return { line: line.replace(/^["“](.*)["”]$/, "$1"), usage };
}
