import { expect, test } from "vitest";
import { formatFragment, NOWHERE, parseFragment } from "./fragment";

test("a place survives its URL, whatever is in its path and query", () => {
  const place = {
    ...NOWHERE,
    project: "p1",
    query: 'a+b & "c" #1\n100%2F',
    file: "src/日本 語/a#b&c.py",
    lines: { start: 3, end: 9 },
  };
  expect(parseFragment(new URL(formatFragment(place), "https://example.com").hash)).toEqual(place);
});

test("links stay readable", () => {
  const place = { ...NOWHERE, query: "lang:go", file: "src/a.go", lines: { start: 4, end: 4 } };
  expect(formatFragment(place)).toBe("#q=lang:go&file=src/a.go&lines=4");
});

test.each(["0", "-3", "x", "1e9", "%"])("lines=%s is no range", (lines) => {
  expect(parseFragment(`#file=a&lines=${lines}&view=other`)).toEqual({ ...NOWHERE, file: "a" });
});
