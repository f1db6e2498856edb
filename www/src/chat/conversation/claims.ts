/** What the checks read of an answer. */
import { piecesOf } from "../markdown/pieces";
import { answerOf, shortfallOf } from "./turns";
import type { Turn } from "./types";

const OPEN_WORD = /(?<!\S)\S*[^\s.,;!?)\]}"”*`]$/;
const CLOSING_FENCE = /(```|~~~)$/;

/** An answer that broke off may end in half a name, half a number or half a line of code. */
export function claimsOf(turn: Turn): string {
  const answer = answerOf(turn);
  if (!turn.failure && !shortfallOf(turn)) return answer;
  if (piecesOf(answer).at(-1)?.kind !== "block") return answer.replace(OPEN_WORD, "");
  return CLOSING_FENCE.test(answer) ? answer : answer.slice(0, answer.lastIndexOf("\n") + 1);
}
