import { afterEach, expect, test, vi } from "vitest";
import { Pool } from "./pool";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("a spared core is left free for a while, and then used again", async () => {
  vi.useFakeTimers();
  vi.stubGlobal("navigator", { hardwareConcurrency: 2 });
  vi.stubGlobal("Worker", EventTarget);
  const pool = new Pool(2);
  const ends: (() => void)[] = [];
  const options = { signal: new AbortController().signal, patience: 60 };
  const startedAfter = async (ms: number) => (await vi.advanceTimersByTimeAsync(ms), ends.length);
  for (let count = 0; count < 5; count++) {
    void pool.run(() => new Promise<void>((end) => ends.push(end)), options);
  }
  expect(await startedAfter(0)).toBe(2);

  pool.spareCore(1000);
  ends[0]!();
  expect(await startedAfter(1)).toBe(2);
  ends[1]!();
  expect(await startedAfter(1)).toBe(3);
  expect(await startedAfter(1000)).toBe(4);
});
