/** Runs the tools that a model calls. They are defined in Rust, and only read the index. */
import { engine } from "../../engine";
import { argumentsOf } from "../providers/parts";
import type { Call } from "../providers/types";
import { sourceOf } from "./turns";
import type { ToolOutcome } from "./types";

/** A result shorter than this would hold no code. */
export const LEAST_RESULT_TOKENS = 200;
const MOST_CALLS_AT_ONCE = 8;
/** One step leaves this share of the room for those after it, while there is enough. */
const RESERVE = 0.4;
const REFUSAL_TOKENS = 24;

/** Gives a result for every call, as providers require. */
export async function runCalls(calls: Call[], room: number): Promise<ToolOutcome[]> {
  const share = Math.max(room * (1 - RESERVE), Math.min(room, 4 * LEAST_RESULT_TOKENS));
  const results: ToolOutcome[] = [];
  let tokens = 0;
  for (const [at, call] of calls.entries()) {
    const waiting = Math.min(calls.length, MOST_CALLS_AT_ONCE) - at;
    const budget = Math.floor(Math.max((share - tokens) / waiting, LEAST_RESULT_TOKENS));
    const hasRoom = waiting > 0 && tokens + budget <= room;
    const result = hasRoom ? await run(call, budget) : refusal("There is no room for this result.");
    results.push({ callId: call.id, name: call.name, ...result.outcome });
    tokens += result.tokens;
  }
  return results;
}

async function run(call: Call, budget: number) {
  const input = argumentsOf(call);
  if (!input) return refusal("The arguments are not a valid JSON object. Call the tool again.");
  const request = { name: call.name, arguments: input, budget, line_numbers: true };
  const { text, tokens, is_error, shown, structured } = await engine.query.callTool(request);
  const sources = structured.blocks.map(sourceOf);
  return { outcome: { text, isError: is_error, sources, shown }, tokens };
}

function refusal(text: string) {
  return { outcome: { text, isError: true, sources: [], shown: [] }, tokens: REFUSAL_TOKENS };
}
