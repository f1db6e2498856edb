/** A model's context window, where its provider tells it. */
import { providerOf } from "./catalog";
import { requestJson } from "./transport";
import type { Connection } from "./types";

/** In tokens, or null if the provider does not tell. Rejects if it could not be asked. */
export async function contextWindow(connection: Connection, signal: AbortSignal) {
  const { models } = providerOf(connection.provider);
  const { model } = connection;
  if (models.describe) {
    const { path, window } = models.describe;
    return window(await requestJson(connection, path, signal, { model })) ?? null;
  }
  const listed = models.read(await requestJson(connection, models.path, signal));
  // OpenRouter does not list every variant, such as `:nitro`. llama.cpp ignores the name.
  const found =
    listed.find(({ name }) => name === model) ??
    listed.find(({ name }) => name === model.replace(/:\w+$/, "")) ??
    (listed.length === 1 ? listed[0] : undefined);
  return found?.window ?? null;
}
