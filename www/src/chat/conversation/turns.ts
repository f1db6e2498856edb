/** Ways to read a turn. */
import type { Block, Span } from "../../engine";
import { proseIn } from "../providers/parts";
import type { Message } from "../providers/types";
import type { Given, Source, Step, Turn } from "./types";

export function answerOf(turn: Turn): string {
  const texts = turn.steps.map((step) => proseIn(step.parts).text.trim());
  return texts.filter(Boolean).join("\n\n");
}

const UNFINISHED = {
  running: "This answer is not finished yet.",
  stopped: "You stopped this answer.",
  interrupted: "This answer was interrupted: its page or its project was closed.",
};

/** Why the answer is not whole, unless that is a failure. */
export function shortfallOf({ state, cut }: Turn): string | undefined {
  return state === "done" || state === "failed" ? cut : UNFINISHED[state];
}

export function givenIn(turn: Turn): Given {
  const all = [...(turn.search ? [turn.search] : []), ...turn.steps.flatMap((s) => s.results)];
  return { sources: all.flatMap((g) => g.sources), shown: all.flatMap((g) => g.shown) };
}

/** Each place once. */
export function sourcesOf(turn: Turn): Source[] {
  return [...new Map(givenIn(turn).sources.map((source) => [placeOf(source), source])).values()];
}

export function messagesOf(prompt: string, steps: Step[]): Message[] {
  const later = steps.flatMap(({ parts, results }): Message[] => [
    { role: "assistant", parts },
    ...(results.length > 0 ? [{ role: "tool" as const, results }] : []),
  ]);
  return [{ role: "user", text: prompt }, ...later];
}

export function sourceOf({ path, start_line, end_line, name, form, relation }: Block): Source {
  return { path, start_line, end_line, name, form, relation };
}

/** `src/a.py:3` or `src/a.py:3-9`. */
export function placeOf({ path, start_line, end_line }: Span): string {
  return `${path}:${start_line}${end_line > start_line ? `-${end_line}` : ""}`;
}
