import { config } from "zod/v4/core";

/** Call it before any schema is built. */
export function forbidEval(): void {
  config({ jitless: true });
}
