/** Ollama's native API. Its OpenAI-compatible one cannot set the context size. */
import { type ChatRequest, type Message as OllamaMessage, Ollama } from "ollama/browser";
import { endingFor } from "./ending";
import { Failure } from "./failure";
import { argumentsOf, callsIn, hasBegun, proseIn } from "./parts";
import type { Call, Connection, Fetch, Message, ModelRequest, Part, Reply } from "./types";

/** The context must hold the reply as well as the request. */
const REPLY_TOKENS = 4096;
/** What a reply that says nothing may count. */
const END_TOKENS = 3;

export async function* streamFromOllama(
  request: ModelRequest,
  connection: Connection,
  fetch: Fetch,
  headers: Record<string, string>,
): AsyncIterable<Reply> {
  const tools = request.tools.map(({ name, description, input_schema: parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  const body: ChatRequest & { stream: true; truncate: boolean; shift: boolean } = {
    model: connection.model,
    messages: [{ role: "system", content: request.system }, ...request.messages.flatMap(convert)],
    tools: tools.length > 0 ? tools : undefined,
    stream: true,
    options: { num_ctx: request.budget + REPLY_TOKENS },
    // Otherwise Ollama silently drops whatever does not fit.
    truncate: false,
    shift: false,
  };

  let [reasoning, text] = ["", ""];
  const calls: Call[] = [];
  const client = new Ollama({ host: connection.baseUrl, fetch, headers });
  for await (const chunk of await client.chat(body)) {
    const message: Partial<OllamaMessage> = chunk.message ?? {};
    reasoning += message.thinking ?? "";
    text += message.content ?? "";
    for (const { function: called } of message.tool_calls ?? []) {
      const input = JSON.stringify(called.arguments ?? {});
      // Another provider may go on with the conversation, and want each id only once in it.
      const id = `call_${crypto.randomUUID().slice(0, 8)}`;
      calls.push({ type: "call", id, name: called.name, input });
    }
    const parts: Part[] = [
      { type: "reasoning", text: reasoning },
      { type: "text", text },
      ...calls,
    ];
    if (!chunk.done) {
      yield { parts };
      continue;
    }
    const usage = { input: chunk.prompt_eval_count ?? 0, output: chunk.eval_count ?? 0 };
    yield { parts, usage, ending: endingFor(chunk.done_reason || "stop", connection) };
    // Ollama holds back what starts like a call, and drops it if it is none.
    if (
      tools.length > 0 &&
      usage.output > END_TOKENS &&
      !hasBegun(parts) &&
      chunk.done_reason !== "length"
    ) {
      const what = `${connection.model} wrote a tool call that Ollama could not read.`;
      throw new Failure("call", what, "Retry, or choose a larger model.");
    }
  }
}

function convert(message: Message): OllamaMessage[] {
  switch (message.role) {
    case "user":
      return [{ role: "user", content: message.text }];
    case "assistant": {
      const { text, reasoning } = proseIn(message.parts);
      const calls = callsIn(message.parts).map((call) => ({
        function: { name: call.name, arguments: argumentsOf(call) ?? {} },
      }));
      const tool_calls = calls.length > 0 ? calls : undefined;
      return [{ role: "assistant", content: text, thinking: reasoning || undefined, tool_calls }];
    }
    case "tool":
      return message.results.map(({ name, text }) => ({
        role: "tool",
        tool_name: name,
        content: text,
      }));
  }
}
