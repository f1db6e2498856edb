/** What a question inherits from the turns before it: their pins, and the code that they cited. */
import type { Cited, Span } from "../../engine";
import { answerOf, givenIn } from "./turns";
import type { Turn } from "./types";

const LAST_ANSWERS = 3;

/** The chips that it was asked with, and what its question pinned with `@`. */
export function pinsOf(turn: Turn | undefined): string[] {
  return [...new Set([...(turn?.pins ?? []), ...(turn?.search?.mentions ?? [])])];
}

/** The lines of an answer's good citations and quotes. */
export function citedIn(turn: Turn): Span[] {
  const verified = turn.findings?.filter(({ verdict }) => verdict === "verified") ?? [];
  return verified.flatMap(({ place }) => place ?? []);
}

/**
 * What the last answers cited, the latest first. One that cites nothing stands for its best hit.
 * These are counted apart, so that no run of "Thanks" displaces the subject.
 */
export function citedLast(turns: Turn[]): Cited[] {
  const answered = turns.filter((turn) => answerOf(turn));
  const citing = answered.filter((turn) => citedIn(turn).length > 0).slice(-LAST_ANSWERS);
  const recent = answered.slice(-LAST_ANSWERS);
  return answered.toReversed().flatMap((turn) => {
    if (citing.includes(turn)) return citedIn(turn).map((place) => named(place, turn));
    return recent.includes(turn) ? likelySubject(turn) : [];
  });
}

/** The search's best hit, unless the answer speaks of other files instead. */
function likelySubject({ search, findings = [] }: Turn): Cited[] {
  const hit = search?.bestHit;
  const files = findings.flatMap(({ file }) => file ?? []);
  return hit && (files.length === 0 || files.includes(hit.path)) ? [hit] : [];
}

function named(place: Span, turn: Turn): Cited {
  const around = givenIn(turn).sources.find(
    ({ path, start_line, end_line }) =>
      path === place.path && start_line <= place.start_line && place.end_line <= end_line,
  );
  return { ...place, name: around?.name };
}
