/** Evens out how servers' streams differ from what the libraries expect of them. */
import { field, listAt, parseOr } from "./json";
import type { Fetch } from "./types";

/** Watches a response go by, to tell a finished stream from a broken one. */
export class Wire {
  opened = false;
  /** Plain servers end with `[DONE]` alone, and give no reason for finishing. */
  saidDone = false;
  /** What the response said, if it was an error document and no stream. */
  error: unknown;
  private text = "";

  constructor(
    private readonly inner: Fetch,
    private readonly onBytes: () => void,
  ) {}

  readonly fetch: Fetch = async (url, init) => {
    const response = await this.inner(url, init);
    this.opened = true;
    return new Response(response.body && this.watch(response.body), { headers: response.headers });
  };

  private watch(body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
    const reader = body.getReader();
    const decoder = new TextDecoder();
    let tail = "\n";
    return new ReadableStream({
      pull: async (controller) => {
        // A stream that errors discards what it has queued, and with it the partial answer.
        const { value } = await reader.read().catch(() => ({ value: undefined }));
        if (!value) return this.end(controller);
        this.onBytes();
        controller.enqueue(value);
        const text = decoder.decode(value, { stream: true });
        this.text += text;
        tail = tail.slice(-16) + text;
        this.saidDone = /\ndata: ?\[DONE\]/.test(tail);
        if (this.saidDone) controller.close();
      },
    });
  }

  /** Some servers answer with one document, though asked to stream. It becomes the only event. */
  private end(controller: ReadableStreamDefaultController<Uint8Array>): void {
    const document = parseOr(this.text, null);
    this.error = field(document, "error");
    const [choice] = listAt(document, "choices");
    const message = field(choice, "message");
    if (message) {
      const calls = listAt(message, "tool_calls").map((call, index) => ({ ...call!, index }));
      const delta = { ...message, tool_calls: calls };
      const choices = [{ delta, finish_reason: field(choice, "finish_reason") ?? "stop" }];
      const event = JSON.stringify({ choices, usage: field(document, "usage") });
      controller.enqueue(new TextEncoder().encode(`\n\ndata: ${event}\n\n`));
    }
    controller.close();
  }
}
