/** Chooses what a request repeats of the earlier turns. */
import { count } from "../../ui/format";
import type { Message, ModelRequest } from "../providers/types";
import { answerOf, givenIn, messagesOf } from "./turns";
import type { Given, Turn } from "./types";

export type CountTokens = (texts: string[]) => Promise<number[]>;

/** What every request of a turn starts with. */
export type Preamble = Pick<ModelRequest, "system" | "tools">;

export interface History {
  messages: Message[];
  tokens: number;
  /** The code that these messages let the model know. */
  given: Given;
  /** Of the preamble and the messages. */
  fingerprint: string;
  /** Says what was left out, if anything was. */
  notice?: string;
}

/** What a provider adds around a message. */
const MESSAGE_TOKENS = 8;

export async function tokensOf(messages: Message[], countTokens: CountTokens): Promise<number> {
  const counts = await countTokens(messages.map(textOf));
  return counts.reduce((sum, tokens) => sum + tokens + MESSAGE_TOKENS, 0);
}

/**
 * A turn goes back whole, as its question and answer alone, or not at all. The newest are kept.
 *
 * Providers sign reasoning over all that came before it, and reject it after anything else. So a
 * turn goes back whole only after exactly what it followed the first time.
 */
export async function fitHistory(
  turns: Turn[],
  preamble: Preamble,
  allowance: number,
  countTokens: CountTokens,
): Promise<History> {
  const answered = turns.filter((turn) => answerOf(turn));
  const kept: { turn: Turn; messages: Message[]; tokens: number }[] = [];
  let tokens = 0;
  for (const turn of answered.toReversed()) {
    const messages = briefly(turn);
    const cost = await tokensOf(messages, countTokens);
    if (tokens + cost > allowance) break;
    tokens += cost;
    kept.unshift({ turn, messages, tokens: cost });
  }

  const given: Given[] = [];
  let fingerprint = await digest("", preamble);
  let shortened = 0;
  for (const entry of kept) {
    const { replay, steps } = entry.turn;
    const whole = replay?.after === fingerprint ? messagesOf(replay.prompt, steps) : null;
    const extra = whole ? (await tokensOf(whole, countTokens)) - entry.tokens : Infinity;
    if (whole && tokens + extra <= allowance) {
      entry.messages = whole;
      tokens += extra;
      given.push(givenIn(entry.turn));
    } else {
      shortened++;
      given.push(citedIn(entry.turn));
    }
    fingerprint = await digest(fingerprint, entry.messages);
  }

  return {
    messages: kept.flatMap((entry) => entry.messages),
    tokens,
    given: { sources: given.flatMap((g) => g.sources), shown: given.flatMap((g) => g.shown) },
    fingerprint,
    notice: describeTrim(answered.length - kept.length, shortened),
  };
}

function briefly(turn: Turn): Message[] {
  return [
    { role: "user", text: turn.question },
    { role: "assistant", parts: [{ type: "text", text: answerOf(turn) }] },
  ];
}

/** A model may repeat a good citation from its own earlier answer. */
function citedIn(turn: Turn): Given {
  const verified = turn.findings?.filter((finding) => finding.verdict === "verified") ?? [];
  return { sources: [], shown: verified.flatMap((finding) => finding.place ?? []) };
}

function describeTrim(dropped: number, shortened: number): string | undefined {
  const losses = [
    dropped > 0 && count(dropped, "earlier turn"),
    shortened > 0 && `the code of ${count(shortened, dropped > 0 ? "more turn" : "earlier turn")}`,
  ].filter(Boolean);
  if (losses.length === 0) return undefined;
  return `History was trimmed to fit the budget. Left out: ${losses.join(", and ")}.`;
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

async function digest(before: string, more: object): Promise<string> {
  const bytes = new TextEncoder().encode(before + JSON.stringify(more));
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return btoa(String.fromCharCode(...hash));
}
