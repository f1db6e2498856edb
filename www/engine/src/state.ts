/** The engine's state, as signals. */
import { batch, computed, type Signal, signal } from "@preact/signals-core";
import { problemOf } from "./failure";
import type { OpenQuestion, State, StateSignals } from "./types";
import type { Problem, Update } from "./wasm/engine/module";

export class EngineState {
  readonly #reported: { [Name in keyof State]: Signal<State[Name]> } = {
    projects: signal([]),
    project: signal(null),
    ready: signal("none"),
    status: signal(null),
    revision: signal(0),
    progress: signal(null),
    paused: signal(false),
    unfinished: signal(null),
    readOnly: signal(false),
    changes: signal([]),
    changesAreSeen: signal(true),
    refreshes: signal(0),
    settingsNotice: signal(null),
    queryNotice: signal(null),
    problems: signal([]),
  };
  /** Failures on this side of the worker, which may not even have started. */
  readonly #ownProblems = signal<Problem[]>([]);

  readonly question = signal<OpenQuestion | null>(null);
  readonly downloadsAreKept = signal<boolean | null>(null);
  readonly signals: StateSignals = {
    ...this.#reported,
    problems: computed(() => {
      const own = this.#ownProblems.value;
      const isOther = ({ cause }: Problem) => own.every((problem) => problem.cause !== cause);
      return [...this.#reported.problems.value.filter(isOther), ...own];
    }),
  };

  update(updates: Update[]): void {
    batch(() => {
      for (const { name, value } of updates) {
        // A worker that replaces a crashed one counts from the start again.
        if (name === "revision" || name === "refreshes") this.#reported[name].value++;
        else (this.#reported[name] as Signal<unknown>).value = value;
      }
    });
  }

  report(error: unknown): void {
    const problem = problemOf(error);
    this.withdraw(problem.cause);
    this.#ownProblems.value = [...this.#ownProblems.peek(), problem];
  }

  withdraw(cause: Problem["cause"]): void {
    const others = this.#ownProblems.peek().filter((problem) => problem.cause !== cause);
    if (others.length < this.#ownProblems.peek().length) this.#ownProblems.value = others;
  }
}
