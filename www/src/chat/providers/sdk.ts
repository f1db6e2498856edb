/** Adapts the AI SDK's provider packages to our interface. */
import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  LanguageModelV3StreamPart,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import { endingFor } from "./ending";
import { field } from "./json";
import { argumentsOf } from "./parts";
import type {
  Connection,
  Fetch,
  Message,
  ModelRequest,
  Opaque,
  Part,
  Prose,
  Provider,
  Reply,
} from "./types";

type CreateModel = (
  model: string,
  settings: { baseURL: string; apiKey: string; fetch: Fetch },
) => Promise<LanguageModelV3>;

interface Quirks {
  providerOptions?: SharedV3ProviderOptions;
  strictTools?: boolean;
  maxOutputTokens?: number;
  /** Whether the model caches only what is marked. The others cache by themselves. */
  marksCache?: (model: string) => boolean;
  /** The library reports a stream that was cut inside a tool call as ended by that call. */
  guessesEnding?: boolean;
}

export function streamWithSdk(createModel: CreateModel, quirks: Quirks = {}): Provider["stream"] {
  return async function* (request, connection, fetch) {
    const { baseUrl, key, model } = connection;
    // The packages build zod schemas as they load, and zod would try `eval`, which our CSP forbids.
    (await import("./zod")).forbidEval();
    const sdkModel = await createModel(model, { baseURL: baseUrl, apiKey: key, fetch });
    const { stream } = await sdkModel.doStream(callOptions(request, model, quirks));
    const reader = stream.getReader();
    const builder = new ReplyBuilder(connection, quirks);
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      builder.take(next.value);
      yield builder.reply();
    }
  };
}

/** Sets neither a temperature nor a tool choice: current models reject one or the other. */
function callOptions(
  request: ModelRequest,
  model: string,
  quirks: Quirks,
): LanguageModelV3CallOptions {
  const tools = request.tools.map(({ name, description, input_schema }) => ({
    type: "function" as const,
    name,
    description,
    inputSchema: input_schema,
    strict: quirks.strictTools,
  }));
  const system = { role: "system" as const, content: request.system };
  const prompt = [system, ...request.messages.map(sdkMessage)];
  return {
    prompt: !request.isOneOff && quirks.marksCache?.(model) ? withCacheMarks(prompt) : prompt,
    tools: tools.length > 0 ? tools : undefined,
    maxOutputTokens: quirks.maxOutputTokens,
    providerOptions: quirks.providerOptions,
  };
}

/** OpenRouter's library reads it under this name too. */
const CACHE_MARK = { anthropic: { cacheControl: { type: "ephemeral" } } };

/**
 * Marks the starts that a later request may share: the tools and instructions, the earlier turns
 * (the next question may repeat this one without its code), and the whole, for the next step.
 */
function withCacheMarks(prompt: LanguageModelV3Message[]): LanguageModelV3Message[] {
  const question = prompt.findLastIndex(({ role }) => role === "user");
  const marked = [0, question - 1, prompt.length - 1];
  return prompt.map((message, at) =>
    marked.includes(at) ? { ...message, providerOptions: CACHE_MARK } : message,
  );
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

  constructor(
    private readonly connection: Connection,
    private readonly quirks: Quirks,
  ) {}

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
        const { total: input, cacheRead } = event.usage.inputTokens;
        const output = event.usage.outputTokens.total ?? 0;
        const usage = input ? { input, output, cached: cacheRead || undefined } : undefined;
        this.end = { usage, ending: this.endingOf(event) };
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

  private endingOf({ finishReason, providerMetadata }: Finish): Reply["ending"] {
    const { unified, raw } = finishReason;
    if (unified === "length") return "too-long";
    if (unified === "content-filter") return "filtered";
    if (unified === "stop") return "complete";
    const reason = raw ?? (unified === "error" ? unified : undefined);
    const words = field(providerMetadata?.google, "finishMessage");
    if (reason) return endingFor(reason, this.connection, typeof words === "string" ? words : "");
    // Most libraries report a stream that merely stopped as "other".
    return unified === "tool-calls" && !this.quirks.guessesEnding ? "complete" : undefined;
  }
}

type Finish = Extract<LanguageModelV3StreamPart, { type: "finish" }>;
