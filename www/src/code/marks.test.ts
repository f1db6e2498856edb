import { expect, test } from "vitest";
import { applyMarks } from "./marks";

test("a mark may start in one token and end in another", () => {
  const tokens = [
    { text: "def", class: "tok-keyword" },
    { text: " send_mail", class: "" },
  ];
  const pieces = applyMarks(tokens, [[1, 8]]);
  expect(pieces.map(({ text, marked }) => (marked ? `[${text}]` : text))).toEqual([
    "d",
    "[ef]",
    "[ send]",
    "_mail",
  ]);
});
