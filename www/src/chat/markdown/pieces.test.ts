import { expect, test } from "vitest";
import { piecesOf } from "./pieces";
import sample from "./sample.json";

const texts = (markdown: string) => piecesOf(markdown).map(({ kind, text }) => `${kind}: ${text}`);

// The engine's tests cut their answers by the same sample.
test("each piece says what it opens", () => {
  expect(piecesOf(sample.lines.join("\n"))).toEqual(sample.pieces);
});

test("finds prose and code inside lists, quotes and tables", () => {
  const markdown = "- a `b`\n  ```py title\n  c\n  ```\n\n> d\n\n| e |\n|---|\n| `f` |";
  expect(texts(markdown)).toEqual([
    "prose: a ",
    "code: b",
    "block: c",
    "prose: d",
    "prose: e",
    "code: f",
  ]);
  expect(piecesOf(markdown)[2].language).toBe("py");
});

test("keeps a path in one piece, whatever Markdown makes of its underscores", () => {
  expect(texts("See pkg/__init__.py:3 and my\\_file.py:4.")).toEqual([
    "prose: See pkg/__init__.py:3 and my_file.py:4.",
  ]);
});

test("a link to a file is a citation, and one to the web is not", () => {
  expect(texts("[here](a.py#L3)")).toEqual(["prose: here (a.py#L3)"]);
  expect(texts("[a.py:3](a.py#L3)")).toEqual(["prose: a.py:3"]);
  expect(texts("[a.py](my%20src/a.py#L3)")).toEqual(["prose: my src/a.py#L3"]);
  expect(texts("[it](src/a.py)")).toEqual(["prose: it (src/a.py)"]);
  expect(texts("[a](#top) [b](javascript:x.y) c@example.com")).toEqual([
    "prose: a b c@example.com",
  ]);
  expect(texts("https://example.com/a.py#L3")).toEqual([]);
});

test("tags are prose", () => {
  expect(texts("<div>\nVec<T> in a.py:1\n</div>")).toEqual([
    "prose: <div>\nVec<T> in a.py:1\n</div>",
  ]);
});
