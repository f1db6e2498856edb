/** OpenAI's Responses protocol. */
import { modelList, openAiCompatible } from "./chat-completions";
import {
  CACHED,
  event,
  inputText,
  type Json,
  newId,
  pieces,
  type Protocol,
  USAGE,
} from "./protocol";

const ENCRYPTED = "encrypted-by-openai";

/** The frames of one output item, around those that fill it. */
function item(start: Json, done: Json, filling: Json[]): Json[] {
  return [
    { type: "response.output_item.added", item: start },
    ...filling.map((frame) => ({ ...frame, item_id: start.id })),
    { type: "response.output_item.done", item: { ...start, status: "completed", ...done } },
  ];
}

const reasoningItem = (text: string) =>
  item({ type: "reasoning", id: newId("rs") }, { encrypted_content: ENCRYPTED }, [
    { type: "response.reasoning_summary_part.added", summary_index: 0 },
    { type: "response.reasoning_summary_text.delta", summary_index: 0, delta: text },
    { type: "response.reasoning_summary_part.done", summary_index: 0 },
  ]);

const messageItem = (text: string) =>
  item(
    { type: "message", id: newId("msg"), role: "assistant" },
    { content: [{ type: "output_text", text, annotations: [] }] },
    pieces(text).map((delta) => ({ type: "response.output_text.delta", delta })),
  );

const callItem = (name: string, input: string) =>
  item(
    { type: "function_call", id: newId("fc"), call_id: newId("call"), name, arguments: "" },
    { arguments: input },
    pieces(input).map((delta) => ({ type: "response.function_call_arguments.delta", delta })),
  );

export const openAi: Protocol = {
  ...openAiCompatible,
  chatPath: /^\/responses$/,
  models: (names) => modelList(names),
  objection(body) {
    const lost = (part: Json) =>
      part.type === "item_reference" ||
      (part.type === "reasoning" && part.encrypted_content !== ENCRYPTED);
    if (body.store === false && body.input.some(lost)) {
      return "Item not found. Items are not persisted when `store` is set to false.";
    }
    return "temperature" in body ? "Unsupported parameter: 'temperature'." : undefined;
  },
  stream({ reasoning, text, calls = [], tooLong, endsWith }, body) {
    const reason = endsWith ?? (tooLong && "max_output_tokens");
    const response = { id: newId("resp"), created_at: 1, model: body.model };
    const items = [
      ...(reasoning ? [reasoningItem(reasoning)] : []),
      ...(text ? [messageItem(text)] : []),
      ...calls.map(({ name, input }) => callItem(name, inputText(input))),
    ];
    const frames = items.flatMap((frames, output_index) =>
      frames.map((frame) => ({ ...frame, output_index })),
    );
    const ending = {
      type: reason ? "response.incomplete" : "response.completed",
      response: {
        ...response,
        incomplete_details: reason ? { reason } : null,
        usage: {
          input_tokens: USAGE.input,
          input_tokens_details: { cached_tokens: CACHED },
          output_tokens: USAGE.output,
        },
      },
    };
    return {
      content: [{ type: "response.created", response }, ...frames].map(event),
      ending: [event(ending)],
    };
  },
  errorFrame: (message) =>
    event({ type: "error", sequence_number: 9, code: "server_error", message, param: null }),
};
