/** The table of results. A missed target is marked, and fails nothing. */
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { WORK } from "./corpus";

type Target = { atLeast: number } | { atMost: number };

/** `figures` are the measurements that `value` is worked out from. */
export function report(measure: string, figures: string, value: number, unit: string, target: Target) {
  const [bound, limit, isMet] =
    "atLeast" in target
      ? ["at least", target.atLeast, value >= target.atLeast]
      : ["at most", target.atMost, value <= target.atMost];
  const verdict = isMet ? "met" : "MISSED";
  row(measure, figures, `${round(value)}${unit}`, `${bound} ${round(limit)}${unit}`, verdict);
}

/** A figure without a target. */
export function note(measure: string, figures: string) {
  row(measure, figures, "", "", "");
}

function row(...cells: string[]) {
  const line = `| ${cells.join(" | ")} |`;
  console.log(line);
  appendFileSync(join(WORK, "results.md"), `${line}\n`);
}

export const round = (value: number) =>
  value.toLocaleString("en", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
export const time = (ms: number) => (ms < 1000 ? `${round(ms)} ms` : `${round(ms / 1000)} s`);
export const megabytes = (bytes: number) => `${round(bytes / 1e6)} MB`;
export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function percentile(values: number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}
