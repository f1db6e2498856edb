/** The engine's state, as the page's signals. */
import { batch, type Signal, signal } from "@preact/signals";
import type { State } from "./protocol";
import type { Problem, SameNameQuestion } from "./types";

export const state: { [Name in keyof State]: Signal<State[Name]> } = {
  projects: signal([]),
  project: signal(null),
  ready: signal("none"),
  status: signal(null),
  revision: signal(0),
  progress: signal(null),
  paused: signal(false),
  changes: signal(null),
  readOnly: signal(false),
  queryNotice: signal(null),
  settingsNotice: signal(null),
  downloadsAreKept: signal(false),
};

export const problems = signal<Problem[]>([]);
export const question = signal<SameNameQuestion | null>(null);

export function update(changes: Partial<State>): void {
  batch(() => {
    for (const name of Object.keys(changes) as (keyof State)[]) {
      (state[name] as Signal<unknown>).value = changes[name];
    }
  });
}

export function report(problem: Problem): void {
  problems.value = [...problems.peek().filter(({ cause }) => cause !== problem.cause), problem];
}

export function withdraw(causes: Problem["cause"][]): void {
  const others = problems.peek().filter(({ cause }) => !causes.includes(cause));
  if (others.length < problems.peek().length) problems.value = others;
}
