/** Ollama's native protocol: lines of JSON, with tool arguments as objects. */
import { bearer, type Json, pieces, type Protocol, USAGE } from "./protocol";

const line = (value: Json) => `${JSON.stringify(value)}\n`;
const frame = (message: Json, more = {}) =>
  line({ message: { role: "assistant", content: "", ...message }, done: false, ...more });

export const ollama: Protocol = {
  base: "",
  chatPath: /^\/api\/chat$/,
  modelsPath: "/api/tags",
  contentType: "application/x-ndjson",
  allowedHeaders: ["authorization", "content-type", "accept"],
  keyIn: bearer,
  modelIn: (body) => body.model,
  models: (names) => ({ models: names.map((name) => ({ name, model: name })) }),
  error: (_, error) => ({ error }),
  objection(body) {
    const calls = body.messages.flatMap((message: Json) => message.tool_calls ?? []);
    if (calls.every((call: Json) => typeof call.function.arguments === "object")) return undefined;
    return "json: cannot unmarshal string into Go struct field ToolCallFunction.arguments";
  },
  stream: ({ reasoning, text, calls = [], tooLong, endsWith }) => ({
    content: [
      ...pieces(reasoning).map((thinking) => frame({ thinking })),
      ...pieces(text).map((content) => frame({ content })),
      ...calls.map(({ name, input }) =>
        frame({ tool_calls: [{ function: { name, arguments: input } }] }),
      ),
    ],
    ending: [
      frame(
        {},
        {
          done: true,
          done_reason: endsWith ?? (tooLong ? "length" : "stop"),
          prompt_eval_count: USAGE.input,
          eval_count: USAGE.output,
        },
      ),
    ],
  }),
  errorFrame: (error) => line({ error }),
};

/** What `/api/show` says of a model. */
export const shown = (window?: number) => ({
  model_info: { "general.architecture": "llama", "llama.context_length": window },
});
