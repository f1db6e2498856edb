import { expect, test } from "vitest";
import { fitHistory } from "./history";
import { turn } from "./test-turns";
import type { Turn } from "./types";

const countLetters = async (texts: string[]) => texts.map((text) => text.length);
const fit = (turns: Turn[], allowance: number) => fitHistory(turns, allowance, countLetters);

/** Each turn takes 20 tokens. */
const conversation = (length: number) => Array.from({ length }, (_, n) => turn(`Q${n}`, `A${n}`));
const said = (history: object) => JSON.stringify(history).match(/[QA]\d/g) ?? [];

test("turns go back as questions and answers, without reasoning or those that have no answer", async () => {
  const [first, second] = conversation(2);
  first.steps[0].parts.unshift({ type: "reasoning", text: "Hm.", opaque: { any: { signed: 1 } } });
  const history = await fit([first, turn("Q7", ""), second], 40);
  expect(said(history)).toEqual(["Q0", "A0", "Q1", "A1"]);
  expect(JSON.stringify(history)).not.toMatch(/Hm|signed/);
  expect(history).toMatchObject({ tokens: 40, dropped: 0, isAbridged: false });
});

test("the oldest turns go several at once, so that most requests start as the one before", async () => {
  const turns = conversation(10);
  const firsts = [];
  for (let length = 1; length <= turns.length; length++) {
    const history = await fit(turns.slice(0, length), 100);
    expect(said(history).at(-1)).toBe(`A${length - 1}`);
    firsts.push(history.dropped);
  }
  expect(firsts).toEqual([0, 0, 0, 0, 0, 3, 3, 3, 6, 6]);
});

test("an answer that is longer than all the room keeps its start and its end", async () => {
  const history = await fit([turn("Q0", "A0"), turn("Q1", `A1${"😀".repeat(900)}A2`)], 500);
  expect(said(history).slice(-3)).toEqual(["Q1", "A1", "A2"]);
  expect(history.isAbridged).toBe(true);
  expect(JSON.stringify(history)).not.toContain("\\ud");
});

test("the allowance is never exceeded", async () => {
  const turns = [...conversation(3), turn("Q".repeat(300), "A".repeat(700)), ...conversation(2)];
  for (let allowance = 0; allowance < 1200; allowance += 7) {
    for (const length of [4, 6]) {
      expect((await fit(turns.slice(0, length), allowance)).tokens).toBeLessThanOrEqual(allowance);
    }
  }
});
