/** The page's one engine. */
import { createEngine } from "../engine/src";

export type * from "../engine/src";

export const engine = createEngine({
  post: async (...request) =>
    (await import("./chat/providers/embed")).postForEmbeddings(...request),
});

// For the browser tests and the benchmarks. It is no public interface.
Reflect.set(globalThis, Symbol.for("dowse.engine"), engine);
