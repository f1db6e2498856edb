/** Has an answer checked against the code, as far as it came. */
import { searchable } from "../../answers";
import { engine } from "../../engine";
import { messageOf } from "../../ui";
import { piecesOf } from "../markdown/pieces";
import { claimsOf } from "./claims";
import { citedIn } from "./thread";
import { answerOf, givenIn } from "./turns";
import type { Turn } from "./types";

const UNCHECKED = "The answer is unchecked.";

export function needsCheck(turn: Turn): boolean {
  return !turn.findings && answerOf(turn) !== "";
}

/** Never rejects. While another project is open, the turn stays as it is, to be checked later. */
export async function checked(project: string, turn: Turn, earlier: Turn[]): Promise<Turn> {
  const isOpen = () => searchable.peek() === project;
  if (!needsCheck(turn) || !isOpen()) return turn;
  const { shown, sources } = givenIn(turn);
  try {
    const findings = await engine.query.checkAnswer({
      pieces: piecesOf(claimsOf(turn)),
      // A model may repeat a good citation from its own earlier answer.
      shown: [...shown, ...earlier.flatMap(citedIn)],
      labels: sources,
      question: turn.question,
      pins: [...earlier, turn].flatMap(({ pins }) => pins),
      earlier: earlier.map((old) => ({ question: old.question, pieces: piecesOf(answerOf(old)) })),
    });
    const notices = turn.notices.filter((notice) => !notice.startsWith(UNCHECKED));
    return isOpen() ? { ...turn, findings, notices } : turn;
  } catch (error) {
    if (!isOpen() || turn.notices.some((notice) => notice.startsWith(UNCHECKED))) return turn;
    return { ...turn, notices: [...turn.notices, `${UNCHECKED} ${messageOf(error)}`] };
  }
}
