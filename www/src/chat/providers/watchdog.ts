/** Notices a server that hangs. A page cannot tell that from a slow model, except by waiting. */
import { providerOf } from "./catalog";
import { durationOf, Failure, hostOf } from "./failure";
import type { Endpoint, ModelRequest, Wait } from "./types";

const NOTICE_SECONDS = 20;
/** Before the first word. Afterwards it is half of that. */
const PATIENCE_SECONDS = 120;
/** Keep-alive lines stretch the patience this many times, and no further. */
const KEPT_ALIVE = 5;
const MOST_STRETCH = 8;
const CHARACTERS_A_TOKEN = 4;

/** How many times longer this tab waits for a model, since it gave up on it before. */
const stretches = new Map<string, number>();

export class Watchdog {
  private readonly alarm = new AbortController();
  /** Aborts with a `Failure`. */
  readonly signal = this.alarm.signal;
  private readonly timers = new Map<string, ReturnType<typeof setTimeout>>();
  private readonly model: string;
  private readonly stretch: number;
  private readonly tokens: number;
  private hasSpoken = false;
  private hasNoticed = false;
  private isStopped = false;

  constructor(
    private readonly endpoint: Endpoint,
    request: ModelRequest,
    private readonly onWait?: (wait: Wait | null) => void,
  ) {
    this.model = `${endpoint.baseUrl} ${endpoint.model}`;
    this.stretch = stretches.get(this.model) ?? 1;
    this.tokens = JSON.stringify(request).length / CHARACTERS_A_TOKEN;
    this.progressed(false);
  }

  /** The reply has moved on. */
  progressed(hasSpoken: boolean): void {
    this.hasSpoken = hasSpoken;
    this.giveUpAfter("progress", this.patience * KEPT_ALIVE);
    this.heard();
  }

  /** Some bytes have come, which may only keep the connection alive. */
  heard(): void {
    this.withdrawNotice();
    this.giveUpAfter("bytes", this.patience);
    this.after("notice", NOTICE_SECONDS, () => {
      this.hasNoticed = true;
      const message = `${hostOf(this.endpoint)} is silent. The model may be slow, or the server may hang.`;
      const until = Date.now() + (this.patience - NOTICE_SECONDS) * 1000;
      this.onWait?.({ next: "give-up", message, until });
    });
  }

  stop(): void {
    this.isStopped = true;
    for (const timer of this.timers.values()) clearTimeout(timer);
    this.withdrawNotice();
  }

  private get patience(): number {
    const provider = providerOf(this.endpoint.provider);
    const usual = provider.patienceSeconds ?? PATIENCE_SECONDS;
    const reading = Math.ceil(this.tokens / (provider.slowestReading ?? Infinity));
    return (this.hasSpoken ? usual / 2 : Math.max(usual, reading)) * this.stretch;
  }

  private giveUpAfter(timer: string, seconds: number): void {
    this.after(timer, seconds, () => {
      const canStretch = this.stretch < MOST_STRETCH;
      if (canStretch) stretches.set(this.model, 2 * this.stretch);
      const [host, time] = [hostOf(this.endpoint), durationOf(seconds)];
      const what = this.hasSpoken
        ? `${host} stopped responding in the middle of the answer, and was silent for ${time}.`
        : `${host} did not respond within ${time}.`;
      const advice = canStretch
        ? "Check the server, and retry. In case the model is only slow, Dowse then waits twice as long."
        : "Check the server, or lower the token budget.";
      this.alarm.abort(new Failure("silent", what, advice));
    });
  }

  private after(timer: string, seconds: number, action: () => void): void {
    clearTimeout(this.timers.get(timer));
    if (!this.isStopped) this.timers.set(timer, setTimeout(action, seconds * 1000));
  }

  private withdrawNotice(): void {
    if (this.hasNoticed) this.onWait?.(null);
    this.hasNoticed = false;
  }
}
