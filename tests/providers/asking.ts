/** For vitest: a fresh stand-in for each test, and ways to ask it through the page's own code. */
import { afterEach, beforeEach, expect } from "vitest";
import { ask } from "../../www/src/chat/providers/ask";
import { Failure } from "../../www/src/chat/providers/failure";
import { proseIn } from "../../www/src/chat/providers/parts";
import { INTERACTIVE } from "../../www/src/chat/providers/retry";
import type { Connection, Message, ModelRequest, Reply } from "../../www/src/chat/providers/types";
import { type ProviderId, type Reply as Scripted, type StandIn, startStandIn } from "./stand-in";

export let standIn: StandIn;
beforeEach(async () => void (standIn = await startStandIn()));
afterEach(() => standIn.close());

export const { signal } = new AbortController();
export const QUESTION: Message = { role: "user", text: "Where is it?" };
const SEARCH = {
  name: "search",
  description: "Finds code.",
  input_schema: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
};
export const REQUEST: ModelRequest = {
  system: "Be brief.",
  messages: [QUESTION],
  tools: [SEARCH],
  budget: 8000,
};

export function connect(provider: ProviderId, changes: Partial<Connection> = {}): Connection {
  const { key, model } = standIn;
  return { provider, baseUrl: standIn.url(provider), key, model, ...changes };
}

export async function replyTo(connection: Connection, scripted: Scripted) {
  standIn.reply(scripted);
  return ask(connection, REQUEST, { signal });
}

/** The failure of one attempt, and the text that had arrived before it. */
export async function failureOf(connection: Connection, scripted: Scripted = {}) {
  standIn.reply(scripted);
  let partial = "";
  const onReply = ({ parts }: Reply) => void (partial = proseIn(parts).text);
  const options = { signal, onReply, retry: { ...INTERACTIVE, mostRetries: 0 } };
  const error = await ask(connection, REQUEST, options).catch((error) => error);
  expect(error).toBeInstanceOf(Failure);
  return Object.assign(error as Failure, { partial });
}
