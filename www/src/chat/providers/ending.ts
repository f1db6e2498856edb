/** How a reply ended, and what to tell the user of one that is not whole. */
import { Failure, hostOf } from "./failure";
import { callsIn, proseIn } from "./parts";
import { detailOf, REWORD } from "./refusal";
import type { Connection, Reply } from "./types";

/** Servers have words of their own, which the libraries all report as "other". */
const COMPLETE =
  /^(stop(_sequence)?|eos(_token)?|end(_turn)?|completed?|tool_(calls?|use)|function_call)$/i;
const TOO_LONG = /length|max_\w*tokens/i;
const FILTERED = /filter|safety|prohibited|recitation|sensitive/i;

/** Throws for a reason that is not known to mean a whole answer, such as Gemini's `OTHER`. */
export function endingFor(reason: string, connection: Connection, words = ""): Reply["ending"] {
  if (COMPLETE.test(reason)) return "complete";
  if (TOO_LONG.test(reason)) return "too-long";
  if (FILTERED.test(reason)) return "filtered";
  const what = `${hostOf(connection)} ended the answer early.`;
  const detail = detailOf(`${reason} ${words}`.trim(), connection.key);
  throw new Failure("ended", what, "Retry, or choose another model.", detail);
}

/** What to say beside an answer that is not whole. */
export function noticeOfEnding({ ending }: Reply): string | undefined {
  if (ending === "filtered") return `The provider’s content filter ended the answer. ${REWORD}`;
  if (ending !== "too-long") return undefined;
  return "The answer was cut off: the model ran out of tokens. Ask it to go on, or ask for less.";
}

/** Throws if the reply was ended before it said anything. */
export function requireSpeech({ parts, ending }: Reply, connection: Connection): void {
  if (proseIn(parts).text.trim() || callsIn(parts).length > 0) return;
  if (ending === "too-long") {
    const what = `${connection.model} ran out of tokens before it began its answer.`;
    throw new Failure("length", what, "Ask for less at once, or choose a model that reasons less.");
  }
  if (ending === "filtered") {
    const what = `The content filter at ${hostOf(connection)} withheld the answer.`;
    throw new Failure("filtered", what, REWORD);
  }
}
