/** Workers for whatever takes long. One that traps, hangs or runs out of memory is replaced. */
import { type Remote, wrap } from "comlink";
import { unlessAborted } from "../concurrency";
import { failure } from "../failure";
import type { Tasks } from "./pool.worker";

export interface Member {
  readonly tasks: Remote<Tasks>;
  /** The model that the worker has loaded. */
  model?: string;
}

export interface RunOptions {
  signal: AbortSignal;
  /** Seconds that the worker may stay silent before it counts as hung. */
  patience: number;
  /** Hears what the task announces. Each announcement renews the patience. */
  onStep?: (step: number) => void;
}

/** Leaves a core for the page where there are several, and allows a gigabyte for each worker. */
export function poolSize(): number {
  const gigabytes = (navigator as { deviceMemory?: number }).deviceMemory ?? 4;
  return Math.max(1, Math.floor(Math.min(cores() > 4 ? cores() - 1 : cores(), gigabytes, 8)));
}

function cores(): number {
  return navigator.hardwareConcurrency || 2;
}

export class Pool {
  readonly size: number;
  readonly #idle: Thread[] = [];
  readonly #waiting: (() => void)[] = [];
  #busy = 0;

  constructor(size: number) {
    this.size = size;
  }

  async run<T>(task: (member: Member) => Promise<T>, options: RunOptions): Promise<T> {
    await new Promise<void>((resolve) => {
      this.#waiting.push(resolve);
      this.#admit();
    });
    try {
      options.signal.throwIfAborted();
      const thread = this.#idle.pop() ?? new Thread();
      const result = await thread.run(task, options);
      this.#idle.push(thread);
      return result;
    } finally {
      this.#busy--;
      this.#admit();
    }
  }

  /** Ends the idle workers. That is the only way to get a wasm module's memory back. */
  release(): void {
    for (const thread of this.#idle.splice(0)) thread.end();
  }

  #admit(): void {
    while (this.#busy < this.size && this.#waiting.length > 0) {
      this.#busy++;
      this.#waiting.shift()?.();
    }
  }
}

class Thread implements Member {
  readonly #worker = new Worker(new URL("./pool.worker.js", import.meta.url), { type: "module" });
  readonly tasks = wrap<Tasks>(this.#worker);

  /** Ends the worker unless the task succeeds: after a trap, its memory cannot be trusted. */
  async run<T>(task: (member: Member) => Promise<T>, options: RunOptions): Promise<T> {
    const lost = new AbortController();
    // Ticks, not a deadline: a laptop that wakes from sleep has not hung.
    let silentSeconds = 0;
    const watchdog = setInterval(() => {
      if (++silentSeconds > options.patience) lost.abort(new Error("it did not end in time"));
    }, 1000);
    this.#worker.onmessage = ({ data }: MessageEvent<{ step?: number }>) => {
      silentSeconds = 0;
      if (data.step !== undefined) options.onStep?.(data.step);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      const unloaded = "Could not load one of Dowse's scripts. Check the connection, and reload.";
      lost.abort(event.message ? new Error(event.message) : failure("download", unloaded));
    };
    try {
      return await unlessAborted(unlessAborted(task(this), lost.signal), options.signal);
    } catch (error) {
      this.end();
      throw error;
    } finally {
      clearInterval(watchdog);
    }
  }

  end(): void {
    this.#worker.terminate();
  }
}
