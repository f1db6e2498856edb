import { expect, test } from "vitest";
import type { Finding } from "../../engine";
import { piecesOf } from "./pieces";
import { placed } from "./placed";

function flag(text: string, more: Partial<Finding> = {}): Finding {
  const rest = { message: "", place: undefined, differing_lines: [] };
  return { subject: "name", verdict: "flagged", text, ...rest, ...more };
}

function marks(markdown: string, ...findings: Finding[]): string[] {
  return placed(findings, piecesOf(markdown)).flatMap((own, piece) =>
    own.map(({ finding, offset }) => `${piece}+${offset} ${finding.text}`),
  );
}

test("a finding is shown only where it was made", () => {
  const finding = flag("a_b", { starts: [{ piece: 0, offset: 12 }] });
  expect(marks("No a_b, but a_b and `a_b`.", finding)).toEqual(["0+12 a_b"]);
});

test("a stored finding without starts, or with stale ones, is shown wherever its text stands", () => {
  for (const starts of [undefined, [{ piece: 0, offset: 1 }], [{ piece: 9, offset: 0 }]]) {
    expect(marks("a_b, a_bc and `a_b`", flag("a_b", { starts }))).toEqual(["0+0 a_b", "1+0 a_b"]);
  }
  const quote = flag("a_b()", { subject: "quote" });
  expect(marks("```\na_b()\n```", flag("a_b"), quote)).toEqual(["0+0 a_b()"]);
});

test("of two findings that overlap, the longer is shown", () => {
  expect(marks("a.py:3-9", flag("a.py:3"), flag("a.py:3-9"))).toEqual(["0+0 a.py:3-9"]);
});
