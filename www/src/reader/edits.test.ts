import { Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { editsBetween, followLines } from "./edits";

const OLD = Text.of(["def a():", "  one", "", "def b():", "  two", "  three", "end"]);

test.each([
  [
    "lines above and below",
    "def z():\n  nil\ndef a():\n  one\n\ndef b():\n  two\n  three\nend\nx",
    6,
    8,
  ],
  ["a line just before", "def a():\n  one\n\ndef c():\ndef b():\n  two\n  three\nend", 5, 7],
  ["a line inside", "def a():\n  one\n\ndef b():\n  two\n  more\n  three\nend", 4, 7],
  ["its first line changed", "#\ndef a():\n  one\n\ndef b(x):\n  two\n  three\nend", 5, 7],
  ["what is above removed", "def b():\n  two\n  three\nend", 1, 3],
  ["all removed", "", 1, 1],
])("a definition is followed through %s", (_, text, start, end) => {
  const edits = editsBetween(OLD, text);
  expect(edits?.apply(OLD).toString()).toBe(text);
  expect(edits && followLines(OLD, edits, { start: 4, end: 6 })).toEqual({ start, end });
});
