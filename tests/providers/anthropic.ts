/** Anthropic's Messages protocol. A thinking block is signed over all that came before it. */
import { createHash } from "node:crypto";
import {
  CACHED,
  event,
  EVENT_STREAM,
  inputText,
  type Json,
  newId,
  pieces,
  type Protocol,
  USAGE,
} from "./protocol";

function signature(body: Json, messagesBefore: number): string {
  const prefix = [body.system, body.tools, body.messages.slice(0, messagesBefore)];
  const content = JSON.stringify(prefix, (name, value) =>
    name === "cache_control" ? undefined : value,
  );
  return createHash("sha256").update(content).digest("base64");
}

function hasStaleThinking(body: Json): boolean {
  return body.messages.some((message: Json, at: number) =>
    message.content.some(
      (block: Json) => block.type === "thinking" && block.signature !== signature(body, at),
    ),
  );
}

const cacheMarks = (body: Json) => JSON.stringify(body).split('"cache_control":').length - 1;

const error = (type: string, message: string) => ({ type: "error", error: { type, message } });

export const anthropic: Protocol = {
  base: "/v1",
  chatPath: /^\/messages$/,
  modelsPath: "/models",
  contentType: EVENT_STREAM,
  keyIn: (headers) => headers["x-api-key"] as string | undefined,
  modelIn: (body) => body.model,
  models: (names, max_input_tokens) => ({
    data: names.map((id) => ({ type: "model", id, max_input_tokens })),
    has_more: false,
  }),
  error: (_, message) => error("api_error", message),
  objection(body, headers) {
    if (!headers["anthropic-dangerous-direct-browser-access"]) {
      return "CORS requests must set 'anthropic-dangerous-direct-browser-access' header";
    }
    if (!body.max_tokens) return "max_tokens: Field required";
    if ("temperature" in body) return "temperature: Extra inputs are not permitted";
    if (["any", "tool"].includes(body.tool_choice?.type)) return "Tool use cannot be forced.";
    const blocks: Json[] = body.messages.flatMap((message: Json) => message.content);
    if (blocks.some((block) => block.text === "")) return "text content blocks must be non-empty";
    if (cacheMarks(body) > 4) return "A maximum of 4 blocks with cache_control may be provided.";
    if (blocks.some((block) => block.type === "thinking" && block.cache_control)) {
      return "thinking.cache_control: Extra inputs are not permitted";
    }
    return hasStaleThinking(body) ? "Invalid `signature` in `thinking` block" : undefined;
  },
  stream({ reasoning, text, calls = [], tooLong, endsWith }, body) {
    const blocks: [start: Json, deltas: Json[]][] = [];
    if (reasoning) {
      const signed = { type: "signature_delta", signature: signature(body, body.messages.length) };
      const thoughts = pieces(reasoning).map((thinking) => ({ type: "thinking_delta", thinking }));
      blocks.push([{ type: "thinking", thinking: "" }, [...thoughts, signed]]);
    }
    if (text) {
      const deltas = pieces(text).map((piece) => ({ type: "text_delta", text: piece }));
      blocks.push([{ type: "text", text: "" }, deltas]);
    }
    for (const { name, input } of calls) {
      const deltas = pieces(inputText(input)).map((partial_json) => ({
        type: "input_json_delta",
        partial_json,
      }));
      blocks.push([{ type: "tool_use", id: newId("toolu"), name, input: {} }, deltas]);
    }
    // Only what is marked is cached, and it is not counted among `input_tokens`.
    const cached = cacheMarks(body) > 0 ? CACHED : 0;
    const usage = {
      input_tokens: USAGE.input - cached,
      cache_read_input_tokens: cached,
      output_tokens: 1,
    };
    const message = { id: newId("msg"), role: "assistant", model: body.model, content: [], usage };
    const stop_reason =
      endsWith ?? (tooLong ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn");
    return {
      content: [
        { type: "message_start", message },
        { type: "ping" },
        ...blocks.flatMap(([content_block, deltas], index) => [
          { type: "content_block_start", index, content_block },
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ]),
      ].map(event),
      ending: [
        { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: USAGE.output } },
        { type: "message_stop" },
      ].map(event),
    };
  },
  errorFrame: (message) => event(error("overloaded_error", message)),
};
