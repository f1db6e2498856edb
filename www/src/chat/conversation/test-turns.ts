/** For tests: turns of a conversation, with only what a test cares about. */
import type { Turn } from "./types";

let clock = 0;

export function turn(id: string, answer: string, more: Partial<Turn> = {}): Turn {
  return {
    version: 2,
    id,
    parent: null,
    askedAt: clock++,
    question: id,
    pins: [],
    state: "done",
    steps: answer ? [{ parts: [{ type: "text", text: answer }], results: [] }] : [],
    notices: [],
    ...more,
  };
}

export function citing(path: string, line: number, verdict = "verified"): Pick<Turn, "findings"> {
  const place = { path, start_line: line, end_line: line };
  const text = `${path}:${line}`;
  const finding = { subject: "citation", text, verdict, place, message: text, differing_lines: [] };
  return { findings: [finding] as Turn["findings"] };
}
