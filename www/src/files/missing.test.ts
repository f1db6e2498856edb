import { expect, test } from "vitest";
import { explain, type Fate, insideSkipped, rowsInside, withOverrides } from "./missing";

const plain = { status: "indexed", folder: false, partial: false } as const;
const ROWS = [
  { ...plain, path: "a.c", partial: true, reason: "a syntax error" },
  { ...plain, path: "dist", status: "skipped", folder: true, cause: "ignored", reason: "ignored" },
  { ...plain, path: "src/dist.py" },
  { ...plain, path: "src/dist/tool.py" },
] as Fate[];

const paths = (rows: Fate[]) => rows.map(({ path }) => path);

test("a path is explained by the rows that it matches, the skipped ones first", () => {
  const found = (text: string) => paths(explain(ROWS, [], text));
  expect(found("/home/me/shop/src/dist.py")).toEqual(["src/dist.py"]);
  expect(found("DIST")).toEqual(["dist", "src/dist.py", "src/dist/tool.py"]);
  expect(found("distant/a.js")).toEqual([]);
  expect(found("")).toEqual(["a.c", "dist"]);
});

test("every override has a row, in its path's place", () => {
  const overrides = ["src", "b.log", "src/dist.py"];
  const rows = explain(withOverrides(ROWS, overrides), overrides, "");
  expect(rows.map(({ path, status }) => `${path} ${status}`)).toEqual([
    "a.c indexed",
    "b.log unknown",
    "dist skipped",
    "src indexed",
    "src/dist.py indexed",
  ]);
});

test("a path in a skipped folder can be chosen, listed or not", () => {
  const inside = insideSkipped(ROWS, "C:\\shop\\dist\\js\\ap")!;
  expect(paths(rowsInside(inside, null))).toEqual(["dist/js/ap"]);
  const entries = ["main.js", "app.js"].map((name) => ({ name, kind: "file" as const }));
  expect(paths(rowsInside(inside, entries))).toEqual(["dist/js/app.js"]);
  expect(insideSkipped(ROWS, "src/dist/to")).toBeNull();
});
