import { expect, test, vi } from "vitest";
import { LatestAnswer } from "./latest";

function setUp() {
  const latest = new LatestAnswer<string>();
  const running = new Map<string, (answer: string) => void>();
  const shown: (string | null)[] = [];
  latest.answer.subscribe(({ value }) => value !== shown.at(-1) && shown.push(value));
  const ask = (key: string) =>
    latest.ask(key, () => new Promise((resolve) => running.set(key, resolve)));
  const answer = async (key: string) => {
    await vi.waitUntil(() => running.has(key), { interval: 1 });
    running.get(key)?.(key.toUpperCase());
  };
  return { latest, running, shown, ask, answer };
}

test("overtaken questions are skipped, and the old answer stays until the newest is there", async () => {
  const { latest, running, shown, ask, answer } = setUp();
  ask("a");
  await answer("a");
  await vi.waitUntil(() => !latest.answer.value.pending, { interval: 1 });
  ["ab", "abc", "abcd"].forEach(ask);
  expect(latest.answer.value).toEqual({ value: "A", error: null, pending: true });
  await answer("ab");
  await answer("abcd");
  await vi.waitUntil(() => !latest.answer.value.pending, { interval: 1 });
  expect([...running.keys()]).toEqual(["a", "ab", "abcd"]);
  expect(shown).toEqual([null, "A", "ABCD"]);
});

test("a failure is an answer too", async () => {
  const { latest } = setUp();
  latest.ask("a", () => Promise.reject(new Error("no such file")));
  await vi.waitUntil(() => !latest.answer.value.pending, { interval: 1 });
  expect(latest.answer.value).toEqual({ value: null, error: "no such file", pending: false });
});
