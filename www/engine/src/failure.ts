import type { Problem } from "./wasm/engine/module";

/** An error whose message is fit for the user. Its cause is its `name`, which survives Comlink. */
export function failure(cause: Problem["cause"], message: string): Error {
  return Object.assign(new Error(message), { name: `${PREFIX}${cause}` });
}

/** The wasm modules name their errors in the same way. */
const PREFIX = "dowse:";

export function problemOf(error: unknown): Problem {
  if (error instanceof Error && error.name.startsWith(PREFIX)) {
    return { cause: error.name.slice(PREFIX.length) as Problem["cause"], message: error.message };
  }
  const message = `Dowse ran into a fault of its own: ${sentence(error)} What was stored is intact.`;
  return { cause: "internal", message };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The error's message, with a full stop. */
export function sentence(error: unknown): string {
  return messageOf(error).replace(/(?<![.?!])$/, ".");
}
