/** Each way of failing is given its real cause. */
import { describe, expect, test } from "vitest";
import { connect, failureOf, replyTo, signal, standIn } from "../../../../tests/providers/asking";
import { data, event } from "../../../../tests/providers/protocol";
import { PROVIDER_IDS, startStandIn } from "../../../../tests/providers/stand-in";
import { testConnection } from "./models";

const QUOTA = "You exceeded your current quota, please check your plan and billing details.";
const TOO_LARGE = "Request too large for m on tokens per min (TPM): Limit 30000, Requested 31284.";

test.each([
  [402, "Insufficient Balance", "payment"],
  [429, "You exceeded your current quota: insufficient_quota", "payment"],
  [400, "Your credit balance is too low to access the API.", "payment"],
  [400, "You have reached your specified API usage limits.", "payment"],
  [403, "Key limit exceeded (monthly limit).", "payment"],
  [429, `${QUOTA} Quota exceeded for metric: free_tier_requests, limit: 0`, "payment"],
  [429, "Rate limit exceeded: free-models-per-day.", "quota"],
  [429, "Slow down", "rate-limit"],
  [429, QUOTA, "rate-limit"],
  [429, TOO_LARGE, "overflow"],
  [413, TOO_LARGE, "overflow"],
  [404, "Not found", "address"],
  [500, "Oops", "server"],
  [529, "Overloaded", "server"],
  [400, "This model's maximum context length is 4096 tokens.", "overflow"],
  [400, "prompt is too long: 9000 tokens > 8192 maximum", "overflow"],
  [400, "the request exceeds the available context size", "overflow"],
  [500, "model requires more system memory (9 GiB) than is available (6 GiB)", "overflow"],
  [403, "Country, region, or territory not supported", "other"],
  [403, 'm requires moderation on Host. Your input was flagged for "violence".', "filtered"],
  [400, "registry.ollama.ai/library/smol does not support tools", "tools"],
  [404, "No endpoints found that support tool use.", "tools"],
  [500, "tools param requires --jinja flag", "tools"],
  [400, '"auto" tool choice requires --enable-auto-tool-choice', "tools"],
  [400, "Model Not Exist", "model"],
  [400, "Something else", "other"],
])(
  "%i %s",
  async (status, error, cause) => {
    const failure = await failureOf(connect("openai-compatible"), { status, error });
    expect(failure).toMatchObject({ cause, detail: error });
  },
  30_000,
);

test("code that an error repeats does not decide its cause", async () => {
  const raw = JSON.stringify({ detail: [{ msg: "Bad role", input: 'raise "invalid API key"' }] });
  const failure = await failureOf(connect("openai-compatible"), { status: 422, raw });
  expect(failure).toMatchObject({ cause: "other", detail: '{"msg":"Bad role"}' });
});

test("OpenRouter's wrapping of a host's error is taken off", async () => {
  const metadata = { raw: JSON.stringify({ error: { message: "prompt is too long" } }) };
  const raw = JSON.stringify({
    error: { message: "Provider returned error", code: 400, metadata },
  });
  const failure = await failureOf(connect("openrouter"), { status: 400, raw });
  expect(failure).toMatchObject({ cause: "overflow", detail: "prompt is too long" });
}, 30_000);

test.each([
  ["GenerateRequestsPerMinutePerProjectPerModel", "rate-limit"],
  ["GenerateRequestsPerDayPerProjectPerModel", "quota"],
])(
  "Gemini's %s",
  async (quotaId, cause) => {
    const details = [{ violations: [{ quotaId }] }, { retryDelay: "36s" }];
    const raw = JSON.stringify([{ error: { code: 429, message: QUOTA, details } }]);
    const failure = await failureOf(connect("gemini"), { status: 429, raw });
    expect(failure).toMatchObject({ cause, retryAfterSeconds: 36 });
  },
  30_000,
);

test.each([
  ["17", "Try again in 3s.", 17],
  ["Wed, 21 Oct 2015 07:28:00 GMT", "", 0],
  ["soon", "", undefined],
  ["", "Please try again in 1m12.5s. Visit us.", 73],
  ["", "Please try again in 120ms.", 1],
  ["", "Please retry after 6 seconds.", 6],
])(
  "Retry-After %j with %j",
  async (value, error, seconds) => {
    const scripted = { status: 429, error, headers: { "retry-after": value } };
    expect((await failureOf(connect("deepseek"), scripted)).retryAfterSeconds).toBe(seconds);
  },
  30_000,
);

describe("an error inside a stream with status 200", () => {
  const created = event({
    type: "response.created",
    response: { id: "1", created_at: 1, model: "m" },
  });
  const nested = (code: string, message: string) =>
    event({ type: "error", sequence_number: 1, error: { type: code, code, message, param: null } });
  const failed = (code: string, message: string) =>
    event({ type: "response.failed", sequence_number: 1, response: { error: { code, message } } });
  const typed = (type: string) => event({ type: "error", error: { type, message: "No." } });

  test.each([
    ["openai", "payment", created + nested("insufficient_quota", QUOTA)],
    ["openai", "payment", created + failed("insufficient_quota", QUOTA)],
    ["openai", "overflow", created + nested("rate_limit_exceeded", TOO_LARGE)],
    ["openai", "rate-limit", created + failed("rate_limit_exceeded", "Slow down.")],
    ["openai", "other", created + nested("invalid_prompt", "No.")],
    ["anthropic", "rate-limit", typed("rate_limit_error")],
    ["anthropic", "payment", typed("billing_error")],
    ["anthropic", "stream", typed("overloaded_error")],
    [
      "gemini",
      "rate-limit",
      data({ error: { code: 429, message: QUOTA, status: "RESOURCE_EXHAUSTED" } }),
    ],
    ["openrouter", "payment", data({ error: { code: 402, message: "No." } })],
    [
      "openai-compatible",
      "payment",
      data({ error: { code: "insufficient_quota", message: QUOTA } }),
    ],
    ["openai-compatible", "key", JSON.stringify({ error: { code: 401, message: "No." } })],
  ] as const)(
    "%s: %s (%#)",
    async (provider, cause, raw) => {
      const failure = await failureOf(connect(provider), { raw });
      expect(failure.cause).toBe(cause);
      expect(raw).toContain(`"message":"${failure.detail}"`);
    },
    30_000,
  );
});

describe("endings", () => {
  test.each([
    ["gemini", "OTHER"],
    ["gemini", "LANGUAGE"],
    ["gemini", "UNEXPECTED_TOOL_CALL"],
    ["gemini", "MALFORMED_FUNCTION_CALL"],
    ["deepseek", "insufficient_system_resource"],
    ["openrouter", "error"],
    ["openai", "interrupted"],
    ["openai-compatible", "abort"],
    ["ollama", "unload"],
  ] as const)(
    "%s: %s is no whole answer",
    async (provider, endsWith) => {
      const failure = await failureOf(connect(provider), { text: "It is", endsWith });
      expect(failure).toMatchObject({ cause: "ended", detail: endsWith, partial: "It is" });
    },
    30_000,
  );

  test.each([
    ["openai-compatible", "eos", "complete"],
    ["openai-compatible", "model_length", "too-long"],
    ["anthropic", "model_context_window_exceeded", "too-long"],
    ["anthropic", "refusal", "filtered"],
    ["gemini", "RECITATION", "filtered"],
  ] as const)("%s: %s is %s", async (provider, endsWith, ending) => {
    expect((await replyTo(connect(provider), { text: "It is", endsWith })).ending).toBe(ending);
  });

  test.each(PROVIDER_IDS)("%s: reasoning that uses up the tokens is named", async (provider) => {
    const failure = await failureOf(connect(provider), { reasoning: "Hm.", tooLong: true });
    expect(failure.cause).toBe("length");
  });

  test("a question that Gemini blocks is named", async () => {
    const raw = data({ promptFeedback: { blockReason: "OTHER" } });
    expect((await failureOf(connect("gemini"), { raw })).cause).toBe("filtered");
  });

  test.each(PROVIDER_IDS)(
    "%s: a stream that is cut after a call is not whole",
    async (provider) => {
      const calls = [{ name: "search", input: { query: "a" } }];
      expect((await failureOf(connect(provider), { calls, stop: "close" })).cause).toBe("dropped");
    },
  );
});

describe("the cap on output", () => {
  const caps = () => standIn.requests.map(({ body }) => body.max_tokens);
  const affords = (tokens: number) => ({
    status: 402,
    error: `This request requires more credits, or fewer max_tokens. You can only afford ${tokens}.`,
  });

  test("is sent to OpenRouter, and lowered to what the credit allows", async () => {
    standIn.reply(affords(3000));
    await testConnection(connect("openrouter"), 8000, signal);
    expect(caps()).toEqual([16_384, 2700]);
  });

  test("is not lowered to where no answer fits", async () => {
    expect((await failureOf(connect("openrouter"), affords(40))).cause).toBe("payment");
    expect(caps()).toEqual([16_384]);
  });

  test("is halved until the window holds it, or the request itself is too long", async () => {
    const error =
      "The maximum context length is 8192 tokens (9000 of text input, 1 in the output).";
    standIn.otherwise = () => ({ status: 400, error });
    expect((await failureOf(connect("openrouter"), { status: 400, error })).cause).toBe("overflow");
    expect(caps()).toEqual([16_384, 8192, 4096, 2048, 1024, 512, 256]);
  });
});

test("a server that is down", async () => {
  await standIn.close();
  expect((await failureOf(connect("ollama"))).cause).toBe("down");
});

test("a redirect is not followed with the key", async () => {
  const elsewhere = await startStandIn();
  const headers = { location: `${elsewhere.url("anthropic")}/messages` };
  const failure = await failureOf(connect("anthropic"), { status: 307, headers });
  await elsewhere.close();
  expect(failure.cause).toBe("address");
  expect(elsewhere.requests).toEqual([]);
});

test("a missing key stops the request", async () => {
  expect((await failureOf(connect("openai", { key: "" }))).cause).toBe("key");
  expect(standIn.requests).toEqual([]);
});
