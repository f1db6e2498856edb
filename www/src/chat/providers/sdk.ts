/** Adapts the AI SDK's provider packages to our interface. */
import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3FinishReason,
  LanguageModelV3Message,
  LanguageModelV3StreamPart,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import { argumentsOf } from "./parts";
import type { Fetch, Message, ModelRequest, Opaque, Part, Prose, Provider, Reply } from "./types";

type CreateModel = (
  model: string,
  settings: { baseURL: string; apiKey: string; fetch: Fetch },
) => Promise<LanguageModelV3>;

interface Quirks {
  providerOptions?: SharedV3ProviderOptions;
  strictTools?: boolean;
}

export function streamWithSdk(createModel: CreateModel, quirks: Quirks = {}): Provider["stream"] {
  return async function* (request, { baseUrl, key, model }, fetch) {
    // The packages build zod schemas as they load, and zod would try `eval`, which our CSP forbids.
    (await import("./zod")).forbidEval();
    const sdkModel = await createModel(model, { baseURL: baseUrl, apiKey: key, fetch });
    const { stream } = await sdkModel.doStream(callOptions(request, quirks));
    const reader = stream.getReader();
    const builder = new ReplyBuilder();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      builder.take(next.value);
      yield builder.reply();
    }
  };
}

/** Sets neither a temperature nor a tool choice: current models reject one or the other. */
function callOptions(request: ModelRequest, quirks: Quirks): LanguageModelV3CallOptions {
  const tools = request.tools.map(({ name, description, input_schema }) => ({
    type: "function" as const,
    name,
    description,
    inputSchema: input_schema,
    strict: quirks.strictTools,
  }));
  return {
    prompt: [{ role: "system", content: request.system }, ...request.messages.map(sdkMessage)],
    tools: tools.length > 0 ? tools : undefined,
    providerOptions: quirks.providerOptions,
  };
}

function sdkMessage(message: Message): LanguageModelV3Message {
  switch (message.role) {
    case "user":
      return { role: "user", content: [{ type: "text", text: message.text }] };
    case "assistant": {
      const said = message.parts.filter((part) => part.type !== "text" || part.text.trim());
      return { role: "assistant", content: said.map(sdkPart) };
    }
    case "tool":
      return {
        role: "tool",
        content: message.results.map(({ callId, name, text }) => ({
          type: "tool-result",
          toolCallId: callId,
          toolName: name,
          output: { type: "text", value: text },
        })),
      };
  }
}

function sdkPart(part: Part) {
  const providerOptions = part.opaque as SharedV3ProviderOptions | undefined;
  if (part.type !== "call") return { type: part.type, text: part.text, providerOptions };
  const input = argumentsOf(part) ?? {};
  const { id: toolCallId, name: toolName } = part;
  return { type: "tool-call" as const, toolCallId, toolName, input, providerOptions };
}

class ReplyBuilder {
  private readonly parts: Part[] = [];
  /** Where in `parts` each block of the stream is. */
  private readonly blocks = new Map<string, number>();
  private end: Omit<Reply, "parts"> = {};

  reply(): Reply {
    return { parts: [...this.parts], ...this.end };
  }

  take(event: LanguageModelV3StreamPart): void {
    switch (event.type) {
      case "text-start":
      case "text-end":
        return this.extend("text", event.id, "", event.providerMetadata);
      case "text-delta":
        return this.extend("text", event.id, event.delta, event.providerMetadata);
      case "reasoning-start":
      case "reasoning-end":
        return this.extend("reasoning", event.id, "", event.providerMetadata);
      case "reasoning-delta":
        return this.extend("reasoning", event.id, event.delta, event.providerMetadata);
      case "tool-call": {
        const { toolCallId: id, toolName: name, input, providerMetadata: opaque } = event;
        this.parts.push({ type: "call", id, name, input, opaque });
        return;
      }
      case "finish": {
        const [input, output] = [event.usage.inputTokens.total, event.usage.outputTokens.total];
        const usage = input ? { input, output: output ?? 0 } : undefined;
        this.end = { usage, ending: endingOf(event.finishReason) };
        return;
      }
      case "error":
        throw event.error;
      default:
    }
  }

  private extend(type: Prose["type"], id: string, text: string, opaque?: Opaque): void {
    const block = `${type} ${id}`;
    const at = this.blocks.get(block) ?? this.parts.length;
    const before = this.parts[at] as Prose | undefined;
    this.blocks.set(block, at);
    this.parts[at] = { type, text: (before?.text ?? "") + text, opaque: opaque ?? before?.opaque };
  }
}

function endingOf({ unified, raw }: LanguageModelV3FinishReason): Reply["ending"] {
  switch (unified) {
    case "length":
      return "too-long";
    case "content-filter":
      return "filtered";
    case "error":
      throw new Error(`The reply ended with ${raw ?? "an error"}.`);
    case "other":
      // Most packages report a stream that merely stopped in this way.
      return raw ? "complete" : undefined;
    default:
      return "complete";
  }
}
