import { expect, test } from "vitest";
import { citing, turn } from "./test-turns";
import { citedLast } from "./thread";
import type { Search, Source, Turn } from "./types";

const source = (path: string): Source => {
  return { path, start_line: 1, end_line: 9, name: `in_${path}`, form: "code" };
};
const finding = (path: string): { search: Search } => ({
  search: { query: "", sources: [source(path)], shown: [], bestHit: source(path) },
});
const paths = (turns: Turn[]) => citedLast(turns).map(({ path }) => path);

test("the last three answers' citations are kept, the latest first, and no flagged one", () => {
  const turns = ["a", "b", "c", "d"].map((path) => turn(path, "So.", citing(path, 2)));
  expect(paths([...turns, turn("e", "So.", citing("e", 2, "flagged"))])).toEqual(["d", "c", "b"]);
});

test("answers that cite nothing keep their best hits for a while, and displace no citation", () => {
  const subject = turn("q", "So.", { ...finding("subject"), ...citing("subject", 2) });
  const thanks = ["a", "b", "c", "d"].map((path) => turn("Thanks", "Welcome.", finding(path)));
  const failed = turn("q", "", finding("unanswered"));
  expect(paths([subject, ...thanks, failed])).toEqual(["d", "c", "b", "subject"]);
});

test("a best hit is not kept when the answer names only other files", () => {
  const naming = (file: string) => ({
    findings: citing(file, 1).findings!.map((found) => ({ ...found, place: undefined, file })),
  });
  expect(paths([turn("q", "See a.", { ...finding("a"), ...naming("a") })])).toEqual(["a"]);
  expect(paths([turn("q", "See b.", { ...finding("a"), ...naming("b") })])).toEqual([]);
});

test("a citation has the name under which its code was shown", () => {
  expect(citedLast([turn("q", "So.", { ...finding("a"), ...citing("a", 2) })])).toEqual([
    { path: "a", start_line: 2, end_line: 2, name: "in_a" },
  ]);
});
