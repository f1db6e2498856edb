/** Asking a model, whoever serves it. */
import { providerOf } from "./catalog";
import { dropped, Failure, hostOf, streamFailure } from "./failure";
import { field, parseOr } from "./json";
import { proseIn } from "./parts";
import { fetchFor, type SentRequest } from "./transport";
import type { Connection, Fetch, ModelRequest, Reply } from "./types";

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
  const wire = new Wire(withoutRefusedUsage(guarded));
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
  throw wire.unstreamed(connection) ?? dropped(connection);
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

/** Strict servers reject the field that asks for token counts. They are asked again without it. */
function withoutRefusedUsage(fetch: Fetch): Fetch {
  return (url, init) =>
    fetch(url, init).catch((error: unknown) => {
      const isRefused = error instanceof Failure && error.detail.includes("stream_options");
      if (!isRefused || typeof init?.body !== "string") throw error;
      const body = { ...(JSON.parse(init.body) as object), stream_options: undefined };
      return fetch(url, { ...init, body: JSON.stringify(body) });
    });
}

const KEPT_CHARACTERS = 4000;

/** Watches a response go by, to tell a finished stream from a broken one. */
class Wire {
  opened = false;
  /** Plain servers end with `[DONE]` alone, and give no reason for finishing. */
  saidDone = false;
  private head = "";
  private tail = "\n";

  constructor(private readonly inner: Fetch) {}

  readonly fetch: Fetch = async (url, init) => {
    const response = await this.inner(url, init);
    this.opened = true;
    return new Response(response.body && this.watch(response.body), { headers: response.headers });
  };

  /** Names the fault if the response was one JSON document, and no stream. */
  unstreamed(connection: Connection): Failure | undefined {
    const whole = parseOr(this.head, null);
    if (field(whole, "error")) return streamFailure(whole, connection);
    if (!field(whole, "choices")) return undefined;
    return new Failure("other", `${hostOf(connection)} does not stream, which Dowse needs.`);
  }

  private watch(body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
    const reader = body.getReader();
    const decoder = new TextDecoder();
    return new ReadableStream({
      pull: async (controller) => {
        // A stream that errors discards what it has queued, and with it the partial answer.
        const { value } = await reader.read().catch(() => ({ value: undefined }));
        if (!value) return controller.close();
        controller.enqueue(value);
        const text = decoder.decode(value, { stream: true });
        if (this.head.length < KEPT_CHARACTERS) this.head += text;
        this.tail = this.tail.slice(-16) + text;
        this.saidDone = /\ndata: ?\[DONE\]/.test(this.tail);
        if (this.saidDone) controller.close();
      },
    });
  }
}
