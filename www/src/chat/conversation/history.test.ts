import { expect, test } from "vitest";
import { fitHistory, type Preamble } from "./history";
import type { Turn } from "./types";

const PREAMBLE: Preamble = { system: "Be brief.", tools: [] };
const countLetters = async (texts: string[]) => texts.map((text) => text.length);
const fit = (turns: Turn[], allowance: number, preamble = PREAMBLE) =>
  fitHistory(turns, preamble, allowance, countLetters);

/** Turns that each followed all the others whole. One takes 20 tokens briefly, and 128 whole. */
async function conversation(length: number): Promise<Turn[]> {
  const turns: Turn[] = [];
  for (let n = 0; n < length; n++) {
    const span = { path: `${n}.py`, start_line: 1, end_line: 9 };
    const reasoning = { type: "reasoning" as const, text: `signed ${n}`, opaque: { any: { n } } };
    turns.push({
      version: 1,
      id: `${n}`,
      askedAt: n,
      question: `Q${n}`,
      pins: [],
      state: "done",
      search: { query: "", topic: { query: "", targets: [] }, sources: [], shown: [span] },
      steps: [{ parts: [reasoning, { type: "text", text: `A${n}` }], results: [] }],
      replay: { prompt: `${"c".repeat(99)}Q${n}`, after: (await fit(turns, Infinity)).fingerprint },
      notices: [],
    });
  }
  return turns;
}

const said = (history: object) =>
  JSON.stringify(history)
    .match(/[QA]\d|signed \d/g)
    ?.join();
const messagesFitting = async (...args: Parameters<typeof fit>) =>
  said((await fit(...args)).messages);

test("turns that fit go back whole, with their code and signatures", async () => {
  const history = await fit(await conversation(2), 256);
  expect(said(history.messages)).toBe("Q0,signed 0,A0,Q1,signed 1,A1");
  expect(history.given.shown.map(({ path }) => path)).toEqual(["0.py", "1.py"]);
  expect(history).toMatchObject({ tokens: 256, notice: undefined });
});

test("code goes before any turn does", async () => {
  const history = await fit(await conversation(3), 200);
  expect(said(history.messages)).toBe("Q0,signed 0,A0,Q1,A1,Q2,A2");
  expect(history.given.shown.map(({ path }) => path)).toEqual(["0.py"]);
  expect(history.notice).toContain("the code of 2 earlier turns");
});

test("the oldest turns go first, and whole", async () => {
  const history = await fit(await conversation(3), 59);
  expect(said(history.messages)).toBe("Q1,A1,Q2,A2");
  expect(history.notice).toContain("1 earlier turn, and the code of 2 more turns");
});

test("reasoning is not replayed after anything but what it followed", async () => {
  const [first, second] = await conversation(2);
  expect(await messagesFitting([second], Infinity)).toBe("Q1,A1");
  const edited = { ...first, replay: { ...first.replay!, prompt: "Q7" } };
  expect(await messagesFitting([edited, second], Infinity)).toBe("Q7,signed 0,A0,Q1,A1");
  const otherRules = { ...PREAMBLE, system: "Be long." };
  expect(await messagesFitting([first, second], Infinity, otherRules)).toBe("Q0,A0,Q1,A1");
});

test("a turn without an answer is not sent", async () => {
  const [first] = await conversation(1);
  expect(await fit([{ ...first, steps: [] }], 500)).toMatchObject({
    messages: [],
    notice: undefined,
  });
});

test("the allowance is never exceeded", async () => {
  const turns = await conversation(4);
  for (let allowance = 0; allowance < 530; allowance += 7) {
    expect((await fit(turns, allowance)).tokens).toBeLessThanOrEqual(allowance);
  }
});
