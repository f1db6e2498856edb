import { signal } from "@preact/signals";
import { messageOf } from "../ui/messages";

export interface Answer<Value> {
  value: Value | null;
  error: string | null;
  /** The value or error, if any, still belongs to an earlier question. */
  pending: boolean;
}

type Ask<Value> = (overtaken: AbortSignal) => Promise<Value>;

const UNASKED = { value: null, error: null, pending: true };

/**
 * The answer to a question that keeps changing. One request runs at a time, so typing builds no
 * queue; the old answer stays until the new one is there; an overtaken answer is never shown.
 */
export class LatestAnswer<Value> {
  readonly answer = signal<Answer<Value>>(UNASKED);
  #wanted: { key: string; ask: Ask<Value> } | null = null;
  #running = false;
  #overtaken = new AbortController();

  /** Asking again with the same key renews the answer quietly. */
  ask(key: string, ask: Ask<Value>): void {
    if (key !== this.#wanted?.key) {
      this.answer.value = { ...this.answer.peek(), pending: true };
      this.#overtaken.abort();
    }
    this.#wanted = { key, ask };
    if (!this.#running) void this.#run();
  }

  clear(): void {
    this.#wanted = null;
    this.#overtaken.abort();
    this.answer.value = UNASKED;
  }

  async #run(): Promise<void> {
    this.#running = true;
    for (let asked = null; this.#wanted && this.#wanted !== asked;) {
      asked = this.#wanted;
      const { signal } = (this.#overtaken = new AbortController());
      const outcome = await asked.ask(signal).then(
        (value) => ({ value, error: null }),
        (error: unknown) => ({ value: null, error: messageOf(error) }),
      );
      if (!signal.aborted) this.answer.value = { ...outcome, pending: false };
    }
    this.#running = false;
  }
}
