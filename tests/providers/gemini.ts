/** Gemini's own protocol, in which the first function call of a step carries a signature. */
import { CACHED, data, EVENT_STREAM, type Json, pieces, type Protocol, USAGE } from "./protocol";

const SIGNATURE = "signed-by-gemini";

const frame = (part: Json, more = {}) => ({
  candidates: [{ content: { role: "model", parts: [part] }, ...more }],
});

export const gemini: Protocol = {
  base: "/v1beta",
  chatPath: /^\/models\/[^:]+:streamGenerateContent$/,
  modelsPath: "/models",
  contentType: EVENT_STREAM,
  keyIn: (headers) => headers["x-goog-api-key"] as string | undefined,
  modelIn: (_, path) => path.slice("/models/".length, path.indexOf(":")),
  models: (names, inputTokenLimit) => ({
    models: names.map((name) => ({
      name: `models/${name}`,
      inputTokenLimit,
      supportedGenerationMethods: ["generateContent"],
    })),
  }),
  error: (code, message) => ({ error: { code, message, status: "INVALID_ARGUMENT" } }),
  objection(body) {
    const unsigned = (content: Json) => {
      const call = content.parts.find((part: Json) => part.functionCall);
      return call && call.thoughtSignature !== SIGNATURE;
    };
    if (!body.contents.some(unsigned)) return undefined;
    return "Function call is missing a thought_signature in functionCall parts.";
  },
  stream({ reasoning, text, calls = [], tooLong, endsWith }) {
    const parts = [
      ...pieces(reasoning).map((piece) => ({ text: piece, thought: true })),
      ...pieces(text).map((piece) => ({ text: piece })),
      ...calls.map(({ name, input }, at) => ({
        functionCall: { name, args: input },
        thoughtSignature: at === 0 ? SIGNATURE : undefined,
      })),
    ];
    const usageMetadata = {
      promptTokenCount: USAGE.input,
      cachedContentTokenCount: CACHED,
      candidatesTokenCount: USAGE.output,
    };
    const last = frame(
      { text: "" },
      { finishReason: endsWith ?? (tooLong ? "MAX_TOKENS" : "STOP") },
    );
    return {
      content: parts.map((part) => data(frame(part))),
      ending: [data({ ...last, usageMetadata })],
    };
  },
  errorFrame: (message) => data({ error: { code: 503, message, status: "UNAVAILABLE" } }),
};
