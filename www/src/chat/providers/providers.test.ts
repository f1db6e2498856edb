/** Every provider's library against a local server that speaks its protocol. */
import { describe, expect, test } from "vitest";
import {
  connect,
  failureOf,
  QUESTION,
  replyTo,
  REQUEST,
  signal,
  standIn,
} from "../../../../tests/providers/asking";
import { CACHED, PROVIDER_IDS, USAGE } from "../../../../tests/providers/stand-in";
import { ask, askForLine } from "./ask";
import { PROVIDERS } from "./catalog";
import { listModels } from "./models";
import { argumentsOf, callsIn, proseIn } from "./parts";
import type { SentRequest } from "./transport";
import type { Message, Reply } from "./types";

test("each provider has a stand-in", () => {
  expect(Object.keys(PROVIDERS)).toEqual(PROVIDER_IDS);
});

describe.each(PROVIDER_IDS)("%s", (provider) => {
  test("streams text and reasoning, counts tokens and reports the exact request", async () => {
    standIn.reply({ reasoning: "Let me think about it.", text: "It is in the outbox module." });
    const [sent, growth] = [[] as SentRequest[], new Set<string>()];
    const reply = await ask(connect(provider), REQUEST, {
      signal,
      onRequest: (request) => sent.push(request),
      onReply: ({ parts }) => void growth.add(proseIn(parts).text),
    });
    expect(proseIn(reply.parts)).toEqual({
      reasoning: "Let me think about it.",
      text: "It is in the outbox module.",
    });
    expect(growth).toContain("It is in the");
    expect(reply).toMatchObject({ usage: USAGE, ending: "complete" });
    expect(reply.usage?.cached).toBe(provider === "ollama" ? undefined : CACHED);
    expect(sent.map(({ body }) => body)).toEqual(standIn.requests.map(({ text }) => text));
    expect(JSON.stringify(sent)).not.toContain(standIn.key);
    expect(sent[0].body).not.toMatch(/temperature|tool_choice/);
  }, 30_000);

  test("returns tool calls with their signatures, after storage", async () => {
    const connection = connect(provider);
    const inputs = [{ query: "outbox" }, { query: "重试" }];
    const calls = inputs.map((input) => ({ name: "search", input }));
    const first = await replyTo(connection, { reasoning: "Search first.", calls });
    const parts = structuredClone(first.parts);
    expect(callsIn(parts).map(argumentsOf)).toEqual(inputs);

    const results = callsIn(parts).map(({ id, name }) => ({ callId: id, name, text: "RESULT" }));
    const messages: Message[] = [QUESTION, { role: "assistant", parts }, { role: "tool", results }];
    await ask(connection, { ...REQUEST, messages }, { signal });
    expect(standIn.requests[1].text.match(/RESULT/g)).toHaveLength(2);
    expect(standIn.requests[1].text).toContain("Search first.");
  });

  test("Chinese that arrives a byte at a time is whole", async () => {
    const text = "重试逻辑在发件箱里。🙂";
    const reply = await replyTo(connect(provider), { text, byteByByte: true });
    expect(proseIn(reply.parts).text).toBe(text);
  });

  test("says when the answer was cut off", async () => {
    const reply = await replyTo(connect(provider), { text: "It is", tooLong: true });
    expect(reply.ending).toBe("too-long");
  });

  test.each(["reset", "close"] as const)("a %s keeps the partial answer", async (stop) => {
    const failure = await failureOf(connect(provider), { text: "It is in the", stop });
    expect(failure).toMatchObject({ cause: "dropped", partial: "It is in the" });
  });

  test("an error inside the stream keeps the partial answer", async () => {
    const failure = await failureOf(connect(provider), { text: "It is in", error: "Overloaded" });
    expect(failure).toMatchObject({ cause: "stream", detail: "Overloaded", partial: "It is in" });
  });

  test("a wrong key is named, and not repeated", async () => {
    const failure = await failureOf(connect(provider, { key: "wrong-key-123" }));
    expect(failure.cause).toBe("key");
    expect(failure.fullMessage).not.toContain("wrong-key-123");
  });

  test("an unknown model is named", async () => {
    const failure = await failureOf(connect(provider, { model: "no-such" }));
    expect(failure).toMatchObject({ cause: "model", message: expect.stringContaining("no-such") });
  });

  test("stops when told to", async () => {
    standIn.reply({ text: "It is", stop: "wait" });
    const stop = new AbortController();
    const onReply = ({ parts }: Reply) => void (proseIn(parts).text && stop.abort());
    const asking = ask(connect(provider), REQUEST, { signal: stop.signal, onReply });
    await expect(asking).rejects.toMatchObject({ name: "AbortError" });
  });

  test("lists models", async () => {
    standIn.moreModels = ["another"];
    expect(await listModels(connect(provider), signal)).toEqual(["another", standIn.model]);
  });
});

describe("plain OpenAI-compatible servers", () => {
  const plain = () => connect("openai-compatible");

  test("may end with [DONE] alone, and leave the connection open", async () => {
    const raw = 'data:{"choices":[{"delta":{"content":"Hi"}}]}\r\n\r\ndata: [DONE]\r\n\r\n';
    const reply = await replyTo(plain(), { raw, stop: "wait", byteByByte: true });
    expect([proseIn(reply.parts).text, reply.ending]).toEqual(["Hi", "complete"]);
  });

  test("may refuse the field that asks for token counts", async () => {
    standIn.reply({ status: 422, error: "stream_options: Extra inputs are not permitted" });
    await replyTo(plain(), { text: "Hi" });
    expect(standIn.requests.map(({ body }) => "stream_options" in body)).toEqual([true, false]);
  });

  test("may refuse to take reasoning back", async () => {
    const { parts } = await replyTo(plain(), { reasoning: "Hm.", text: "Hi" });
    standIn.reply({ status: 400, error: "property 'reasoning_content' is unsupported" });
    const messages: Message[] = [QUESTION, { role: "assistant", parts }, QUESTION];
    await ask(plain(), { ...REQUEST, messages }, { signal });
    expect(standIn.requests.map(({ text }) => text.includes("Hm."))).toEqual([false, true, false]);
  });

  test("may answer with one document instead of a stream", async () => {
    const called = { name: "search", arguments: '{"query":"a"}' };
    const message = {
      role: "assistant",
      content: "Hi",
      tool_calls: [{ id: "1", function: called }],
    };
    const raw = JSON.stringify({ choices: [{ message }] }, null, 2);
    const { parts } = await replyTo(plain(), { raw });
    expect(proseIn(parts).text).toBe("Hi");
    expect(callsIn(parts).map(argumentsOf)).toEqual([{ query: "a" }]);
  });

  test("may leave reasoning in the text", async () => {
    const reply = await replyTo(plain(), { text: "<think>Hm.</think>\n\nHi" });
    expect(proseIn(reply.parts)).toEqual({ reasoning: "Hm.", text: "Hi" });
  });

  test("may send broken arguments", async () => {
    const reply = await replyTo(plain(), { calls: [{ name: "search", input: '{"query": "a' }] });
    expect(callsIn(reply.parts).map(argumentsOf)).toEqual([null]);
  });

  test("may answer 200 with an error document, or with a web page", async () => {
    const raw = '{"error":{"message":"No model is loaded."}}';
    expect((await failureOf(plain(), { raw })).detail).toBe("No model is loaded.");
    const page = { raw: "<html>", headers: { "content-type": "text/html" } };
    expect((await failureOf(plain(), page)).cause).toBe("address");
  });
});

test("Ollama is told the context size, and to cut nothing", async () => {
  await replyTo(connect("ollama", { key: "" }), { text: "Hi" });
  const { body } = standIn.requests[0];
  expect(body).toMatchObject({ truncate: false, shift: false });
  expect(body.options.num_ctx).toBeGreaterThan(REQUEST.budget);
});

test("Ollama's calls have ids that no other step has", async () => {
  const step = () => replyTo(connect("ollama"), { calls: [{ name: "search", input: {} }] });
  const [first, second] = [await step(), await step()].map(({ parts }) => callsIn(parts)[0].id);
  expect(first).not.toBe(second);
});

test("a call that Ollama dropped is named", async () => {
  expect((await failureOf(connect("ollama"), { text: "" })).cause).toBe("call");
});

test("OpenAI is told not to keep the request", async () => {
  await replyTo(connect("openai"), { text: "Hi" });
  expect(standIn.requests[0].body.store).toBe(false);
});

describe("caching", () => {
  const answer: Message = { role: "assistant", parts: [{ type: "text", text: "EARLIER" }] };
  const messages: Message[] = [QUESTION, answer, { role: "user", text: "LATEST" }];
  const marksIn = (text: string) => text.match(/"[^"]*"(?=,"cache_control")/g) ?? [];

  test.each([
    ["anthropic", "claude", true],
    ["openrouter", "anthropic/claude", true],
    ["openrouter", "other/model", false],
  ] as const)("%s with %s: marks are %s", async (provider, model, isMarked) => {
    standIn.moreModels = [model];
    await ask(connect(provider, { model }), { ...REQUEST, messages }, { signal });
    const marked = isMarked ? ['"Be brief."', '"EARLIER"', '"LATEST"'] : [];
    expect(marksIn(standIn.requests[0].text)).toEqual(marked);
  });

  test("a request that none builds on is not written to the cache, which costs extra", async () => {
    await askForLine(connect("anthropic"), { system: "A", text: "B", budget: 8000 }, { signal });
    expect(standIn.requests[0].text).not.toContain("cache_control");
  });
});

test("a line is taken from a model that announces it and never ends", async () => {
  standIn.reply({ text: `Here it is:\n"Sends mail."\n${"More. ".repeat(200)}`, stop: "wait" });
  const request = { system: "", text: "", budget: 8000 };
  expect((await askForLine(connect("ollama"), request, { signal })).line).toBe("Sends mail.");
});
