import type { Progress } from "../types";

const INTERVAL_MS = 250;
/** Less than this says too little about the rate. */
const WARM_UP_MS = 1000;

/** Estimates the time left, and spares the page most updates. */
export class ProgressMeter {
  readonly #send: (progress: Progress | null) => void;
  #stage: Progress["stage"] | null = null;
  #first: { time: number; done: number } | null = null;
  #sentAt = 0;

  constructor(send: (progress: Progress | null) => void) {
    this.#send = send;
  }

  show(stage: Progress["stage"], done = 0, total: number | null = null): void {
    const time = performance.now();
    if (stage !== this.#stage) {
      this.#first = null;
    } else {
      // A stage's first result includes its start, so the rate is taken from there on.
      this.#first ??= { time, done };
      if (time - this.#sentAt < INTERVAL_MS) return;
    }
    this.#stage = stage;
    this.#sentAt = time;
    const first = this.#first ?? { time, done };
    const [elapsed, advance] = [time - first.time, done - first.done];
    const known = total !== null && elapsed >= WARM_UP_MS && advance > 0;
    const secondsLeft = known ? ((total - done) * elapsed) / advance / 1000 : null;
    this.#send({ stage, done, total, secondsLeft });
  }

  hide(): void {
    if (this.#stage !== null) this.#send(null);
    this.#stage = null;
  }
}
