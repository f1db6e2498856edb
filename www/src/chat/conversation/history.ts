/** Chooses what a request repeats of the earlier turns. */
import type { Message } from "../providers/types";
import { answerOf } from "./turns";
import type { Turn } from "./types";

export type CountTokens = (texts: string[]) => Promise<number[]>;

export interface History {
  messages: Message[];
  tokens: number;
  /** How many of the first turns did not fit. */
  dropped: number;
  /** Whether a turn was too long for all the room, and lost its middle. */
  isAbridged: boolean;
}

/** What a provider adds around a message. */
const MESSAGE_TOKENS = 8;
/** When the allowance is full, turns go until this share of it is used. */
const AFTER_TRIMMING = 0.6;
const OMISSION = "\n[…]\n";

export async function tokensOf(messages: Message[], countTokens: CountTokens): Promise<number> {
  const counts = await countTokens(messages.map(textOf));
  return counts.reduce((sum, tokens) => sum + tokens + MESSAGE_TOKENS, 0);
}

/**
 * A turn goes back as its question and answer. That is the same text each time and suits every
 * provider, which its signed reasoning would not. Its code comes anew with the latest question.
 *
 * Providers cache the start of a request. So the oldest turns go several at once, and the start
 * then stays as it is for the next few questions.
 */
export async function fitHistory(
  turns: Turn[],
  allowance: number,
  countTokens: CountTokens,
): Promise<History> {
  const answered = turns.filter((turn) => answerOf(turn));
  const kept: Exchange[] = [];
  let tokens = 0;
  for (const exchange of await Promise.all(answered.map((t) => fit(t, allowance, countTokens)))) {
    kept.push(exchange);
    tokens += exchange.tokens;
    if (tokens <= allowance) continue;
    while (tokens > allowance * (kept.length > 1 ? AFTER_TRIMMING : 1)) {
      tokens -= kept.shift()!.tokens;
    }
  }
  return {
    messages: kept.flatMap(({ messages }) => messages),
    tokens,
    dropped: answered.length - kept.length,
    isAbridged: kept.some(({ isAbridged }) => isAbridged),
  };
}

type Exchange = Omit<History, "dropped">;

const SHORTEST_TEXT = 100;

async function fit(turn: Turn, allowance: number, countTokens: CountTokens): Promise<Exchange> {
  const [question, answer] = [turn.question, answerOf(turn)];
  const whole = Math.max(question.length, answer.length);
  for (let length = whole; ; length = Math.floor(length * 0.75)) {
    const messages: Message[] = [
      { role: "user", text: abridged(question, length) },
      { role: "assistant", parts: [{ type: "text", text: abridged(answer, length) }] },
    ];
    const tokens = await tokensOf(messages, countTokens);
    if (tokens <= allowance || length < SHORTEST_TEXT) {
      return { messages, tokens, isAbridged: length < whole };
    }
  }
}

/** The end stays too, since "go on" refers to it. */
function abridged(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.ceil(length / 2);
  return (text.slice(0, half) + OMISSION + text.slice(-half)).toWellFormed();
}

function textOf(message: Message): string {
  switch (message.role) {
    case "user":
      return message.text;
    case "assistant":
      return message.parts.map((p) => (p.type === "call" ? p.name + p.input : p.text)).join("\n");
    case "tool":
      return message.results.map((result) => result.text).join("\n");
  }
}
