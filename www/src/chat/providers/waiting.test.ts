/** Rate limits and hangs. The sockets are real, and the clock is the test's. */
import { setImmediate as nextTurn } from "node:timers/promises";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { connect, REQUEST, signal, standIn } from "../../../../tests/providers/asking";
import { data } from "../../../../tests/providers/protocol";
import { PROVIDER_IDS, type ProviderId } from "../../../../tests/providers/stand-in";
import { ask, type AskOptions } from "./ask";
import { proseIn } from "./parts";
import { UNATTENDED } from "./retry";
import type { Reply, Wait } from "./types";

vi.setConfig({ testTimeout: 30_000 });
beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] }));
afterEach(() => void vi.useRealTimers());

async function until(holds: () => unknown): Promise<void> {
  while (!holds()) await nextTurn();
}

const pass = (seconds: number) => vi.advanceTimersByTimeAsync(seconds * 1000);

/** Asks, and keeps what a caller would show. */
function watched(provider: ProviderId, options: Partial<AskOptions> = {}, request = REQUEST) {
  const seen = { wait: null as Wait | null, text: "", outcome: undefined as unknown };
  const onWait = (wait: Wait | null) => void (seen.wait = wait);
  const onReply = ({ parts }: Reply) => void (seen.text = proseIn(parts).text);
  const end = (outcome: unknown) => (seen.outcome = outcome);
  ask(connect(provider), request, { signal, onWait, onReply, ...options }).then(end, end);
  return seen;
}

/** Sits out every wait, and gives their lengths in seconds. */
async function waitsOf(seen: ReturnType<typeof watched>): Promise<number[]> {
  const waits = [];
  for (;;) {
    await until(() => seen.wait ?? seen.outcome);
    if (!seen.wait) return waits;
    expect(seen.wait.next).toBe("retry");
    waits.push((seen.wait.until - Date.now()) / 1000);
    await pass(waits.at(-1)!);
  }
}

describe("a rate limit", () => {
  const limited = (seconds: number) => ({ status: 429, headers: { "retry-after": `${seconds}` } });

  test("is retried after the wait, which the caller is told", async () => {
    standIn.reply(limited(17), { status: 429 }, { text: "Here." });
    const seen = watched("openai-compatible");
    await until(() => seen.wait);
    expect(seen.wait?.message).toMatch(/^The rate limit at .* was reached \(HTTP 429\)\.$/);
    expect(await waitsOf(seen)).toEqual([17, 4]);
    expect(seen).toMatchObject({ text: "Here.", outcome: { ending: "complete" } });
  });

  test.each([
    [{ status: 429 }, [2, 4, 8, 16, 32], "Wait a little"],
    [limited(50), [50, 50], "Retry in 50 s"],
    [limited(600), [], "Retry in 10 minutes"],
  ])("that lasts is given up: %j", async (reply, waits, advice) => {
    standIn.otherwise = () => reply;
    const seen = watched("openai-compatible");
    expect(await waitsOf(seen)).toEqual(waits);
    expect(seen.outcome).toMatchObject({ message: expect.stringContaining(advice) });
  });

  test("does not overwrite a partial answer", async () => {
    standIn.reply({ text: "It is", error: "Rate limit reached" });
    const seen = watched("openai-compatible");
    expect(await waitsOf(seen)).toEqual([]);
    expect(seen).toMatchObject({ text: "It is", outcome: { cause: "rate-limit" } });
  });

  test("is no longer waited for after Stop", async () => {
    standIn.reply(limited(17));
    const stop = new AbortController();
    const seen = watched("openai-compatible", { signal: stop.signal });
    await until(() => seen.wait);
    stop.abort();
    await until(() => seen.outcome);
    expect(seen).toMatchObject({ wait: null, outcome: { name: "AbortError" } });
  });
});

test.each([
  [503, "Busy", 8],
  [429, "insufficient_quota", 0],
  [429, "Request too large", 0],
])("a job retries %i %s %i times", async (status, error, retries) => {
  standIn.otherwise = () => ({ status, error });
  expect(await waitsOf(watched("openai-compatible", { retry: UNATTENDED }))).toHaveLength(retries);
});

describe("a server that hangs", () => {
  test("is named early, given up later, and waited for longer the next time", async () => {
    standIn.otherwise = () => ({ stop: "hang" });
    for (const [attempt, minutes] of [2, 4].entries()) {
      const seen = watched("openai-compatible");
      await until(() => standIn.requests.length > attempt);
      await pass(20);
      expect(seen.wait).toMatchObject({
        next: "give-up",
        until: Date.now() + (minutes * 60 - 20) * 1000,
      });
      await pass(minutes * 60 - 20);
      await until(() => seen.outcome);
      const message = expect.stringContaining(`did not respond within ${minutes} minutes`);
      expect(seen).toMatchObject({ wait: null, outcome: { cause: "silent", message } });
    }
  });

  test.each(PROVIDER_IDS)("%s: midway, it leaves the partial answer", async (provider) => {
    standIn.reply({ text: "It is", stop: "wait" });
    const seen = watched(provider);
    await until(() => seen.text);
    await nextTurn();
    await pass(150);
    await until(() => seen.outcome);
    const message = expect.stringContaining("in the middle of the answer");
    expect(seen).toMatchObject({ text: "It is", outcome: { cause: "silent", message } });
  });

  test("is given the time to read a long request, if it is Ollama", async () => {
    standIn.reply({ stop: "hang" });
    const seen = watched("ollama", {}, { ...REQUEST, system: "word".repeat(12_000) });
    await until(() => standIn.requests.length);
    await pass(20);
    expect((seen.wait!.until - Date.now()) / 60_000).toBeCloseTo(10, 0);
  });

  test("after its last word has still answered", async () => {
    const raw = data({ choices: [{ delta: { content: "Hi" }, finish_reason: "stop" }] });
    standIn.reply({ raw, stop: "wait" });
    const seen = watched("openai-compatible");
    await until(() => seen.text);
    await pass(60);
    await until(() => seen.outcome);
    expect(seen.outcome).toMatchObject({ ending: "complete" });
  });

  test("is waited for while it keeps the connection alive, though not for ever", async () => {
    standIn.reply({ raw: "", stop: "wait" });
    const seen = watched("deepseek");
    await until(() => standIn.requests.length);
    for (let minute = 1; minute < 10; minute++) {
      await pass(60);
      expect(seen).toMatchObject({ wait: { next: "give-up" }, outcome: undefined });
      standIn.write(": keep-alive\n\n");
      await until(() => !seen.wait);
    }
    await pass(60);
    await until(() => seen.outcome);
    expect(seen.outcome).toMatchObject({ cause: "silent" });
  });
});
