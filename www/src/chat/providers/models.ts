/** What the settings ask of a provider. */
import { ask } from "./ask";
import { providerOf } from "./catalog";
import { Failure, hostOf } from "./failure";
import { requestJson } from "./transport";
import type { Connection } from "./types";

export async function listModels(connection: Connection, signal: AbortSignal): Promise<string[]> {
  const { models } = providerOf(connection.provider);
  const names = models.read(await requestJson(connection, models.path, signal));
  if (names.length === 0) throw new Failure("model", `${hostOf(connection)} lists no models.`);
  return [...new Set(names)].sort();
}

/** Asks for a word. A list of models proves too little: some providers show theirs to anyone. */
export async function testConnection(connection: Connection, budget: number, signal: AbortSignal) {
  const messages = [{ role: "user" as const, text: "Are you there?" }];
  await ask(
    connection,
    { system: "Reply with one word.", messages, tools: [], budget },
    { signal, onReply: ({ parts }) => parts.some((part) => part.type === "call" || part.text) },
  );
}
