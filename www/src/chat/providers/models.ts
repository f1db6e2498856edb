/** What the settings ask of a provider. */
import { ask } from "./ask";
import { providerOf } from "./catalog";
import { Failure, hostOf } from "./failure";
import { hasBegun } from "./parts";
import { INTERACTIVE } from "./retry";
import { requestJson } from "./transport";
import type { Connection } from "./types";

export async function listModels(connection: Connection, signal: AbortSignal): Promise<string[]> {
  const { models } = providerOf(connection.provider);
  const listed = models.read(await requestJson(connection, models.path, signal));
  if (listed.length === 0) throw new Failure("model", `${hostOf(connection)} lists no models.`);
  return [...new Set(listed.map(({ name }) => name))].sort();
}

/** Asks for a word. A list of models proves too little: some providers show theirs to anyone. */
export async function testConnection(connection: Connection, budget: number, signal: AbortSignal) {
  const messages = [{ role: "user" as const, text: "Are you there?" }];
  await ask(
    connection,
    { system: "Reply with one word.", messages, tools: [], budget, isOneOff: true },
    { signal, onReply: ({ parts }) => hasBegun(parts), retry: { ...INTERACTIVE, mostRetries: 0 } },
  );
}
