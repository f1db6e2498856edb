export type Task = (signal: AbortSignal) => Promise<void>;

export interface Hooks {
  /** A task is about to start. */
  busy: () => void;
  /** Runs after the last task in line, and is aborted by the next. */
  background: Task;
  /** Nothing is left to do. */
  idle: () => void;
  report: (error: unknown) => void;
}

/** Runs the tasks that change the index one at a time. Queries do not come here. */
export class Scheduler {
  readonly #hooks: Hooks;
  #tail = Promise.resolve();
  #inLine = 0;
  #tasks = new AbortController();
  #background = new AbortController();

  constructor(hooks: Hooks) {
    this.#hooks = hooks;
  }

  /** Resolves when `task` has ended. Its failure is reported. */
  run(task: Task = async () => {}): Promise<void> {
    const { signal } = this.#tasks;
    this.#inLine++;
    this.#background.abort();
    const ended = this.#tail.then(this.#hooks.busy).then(() => this.#guard(task, signal));
    this.#tail = ended.then(async () => {
      if (--this.#inLine > 0) return;
      this.#background = new AbortController();
      await this.#guard(this.#hooks.background, this.#background.signal);
      if (this.#inLine === 0) this.#hooks.idle();
    });
    return ended;
  }

  /** Like `run`, but first aborts the signals of the tasks in line. */
  interrupt(task: Task): Promise<void> {
    this.#tasks.abort();
    this.#tasks = new AbortController();
    return this.run(task);
  }

  async #guard(task: Task, signal: AbortSignal): Promise<void> {
    try {
      await task(signal);
    } catch (error) {
      if (!signal.aborted || error !== signal.reason) this.#hooks.report(error);
    }
  }
}
