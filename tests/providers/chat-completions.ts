/** The Chat Completions protocol, and the ways in which DeepSeek and OpenRouter speak it. */
import {
  bearer,
  CACHED,
  data,
  EVENT_STREAM,
  inputText,
  type Json,
  newId,
  pieces,
  type Protocol,
  type Speech,
  USAGE,
} from "./protocol";

const chunk = (choices: Json[], more = {}) =>
  data({ id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, choices, ...more });
const delta = (fields: Json, finish: string | null = null) =>
  chunk([{ index: 0, delta: fields, finish_reason: finish }]);

function stream({ text, calls = [], tooLong, endsWith }: Speech, opening: string[]) {
  const callFrames = calls.flatMap(({ name, input }, index) => [
    delta({
      tool_calls: [
        { index, id: newId("call"), type: "function", function: { name, arguments: "" } },
      ],
    }),
    ...pieces(inputText(input)).map((piece) =>
      delta({ tool_calls: [{ index, function: { arguments: piece } }] }),
    ),
  ]);
  const usage = {
    prompt_tokens: USAGE.input,
    prompt_tokens_details: { cached_tokens: CACHED },
    prompt_cache_hit_tokens: CACHED,
    completion_tokens: USAGE.output,
    total_tokens: USAGE.input + USAGE.output,
  };
  return {
    content: [
      delta({ role: "assistant", content: "" }),
      ...opening,
      ...pieces(text).map((content) => delta({ content })),
      ...callFrames,
    ],
    ending: [
      delta({}, endsWith ?? (tooLong ? "length" : calls.length > 0 ? "tool_calls" : "stop")),
      chunk([], { usage }),
      "data: [DONE]\n\n",
    ],
  };
}

const thinking = ({ reasoning }: Speech) =>
  pieces(reasoning).map((piece) => delta({ reasoning_content: piece }));

const callers = (body: Json): Json[] => body.messages.filter((message: Json) => message.tool_calls);

function unansweredCall(body: Json): string | undefined {
  const answered = new Set(body.messages.map((message: Json) => message.tool_call_id));
  const calls = callers(body).flatMap((message) => message.tool_calls);
  if (calls.every((call) => answered.has(call.id))) return undefined;
  return "An assistant message with 'tool_calls' must be followed by tool messages.";
}

/** A list of models, each with these fields. */
export const modelList = (names: string[], more = {}) => ({
  object: "list",
  data: names.map((id) => ({ id, object: "model", ...more })),
});

export const openAiCompatible: Protocol = {
  base: "/v1",
  chatPath: /^\/chat\/completions$/,
  modelsPath: "/models",
  contentType: EVENT_STREAM,
  keyIn: bearer,
  modelIn: (body) => body.model,
  models: (names, max_model_len) => modelList(names, { max_model_len }),
  error: (status, message) => ({ error: { message, type: "error", code: status } }),
  objection: unansweredCall,
  stream: (speech) => stream(speech, thinking(speech)),
  errorFrame: (message) => data({ error: { message, type: "server_error" } }),
};

export const deepSeek: Protocol = {
  ...openAiCompatible,
  base: "",
  models: (names) => modelList(names),
  objection(body) {
    if (body.tool_choice) return "Thinking mode does not support tool_choice.";
    if (callers(body).some((message) => typeof message.reasoning_content !== "string")) {
      return "The reasoning_content in the thinking mode must be passed back to the API.";
    }
    return unansweredCall(body);
  },
  stream: (speech) => stream(speech, [": keep-alive\n\n", ...thinking(speech)]),
};

const OPENROUTER_SIGNATURE = "signed-by-openrouter";

export const openRouter: Protocol = {
  ...openAiCompatible,
  base: "/api/v1",
  models: (names, context_length) => modelList(names, { context_length }),
  objection(body) {
    const signed = (message: Json) =>
      message.reasoning_details?.some((part: Json) => part.signature === OPENROUTER_SIGNATURE);
    return callers(body).every(signed) ? unansweredCall(body) : "reasoning_details are missing.";
  },
  stream(speech) {
    const text = speech.reasoning ?? "";
    const detail = { type: "reasoning.text", text, signature: OPENROUTER_SIGNATURE, index: 0 };
    const thought = delta({ reasoning: text, reasoning_details: [detail] });
    return stream(speech, [": OPENROUTER PROCESSING\n\n", thought]);
  },
  errorFrame: (message) =>
    chunk([{ index: 0, delta: { content: "" }, finish_reason: "error" }], {
      error: { code: 502, message },
    }),
};
