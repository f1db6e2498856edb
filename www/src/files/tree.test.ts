import { expect, test } from "vitest";
import { explain } from "./missing";
import { buildTree, trailTo, visibleRows } from "./tree";

const paths = ["b10.py", "b9.py", "src/main/java/A.java", "src/main/java/util/B.java"];
const root = await buildTree(paths.map((path) => ({ path, lines: 10, language: "text" })));

test("folders come first, lone folders are joined, and numbers sort by value", () => {
  const rows = visibleRows(root, new Set(["src/main/java/"]));
  expect(rows.map(({ node, level }) => `${level} ${node.name} ${node.lines}`)).toEqual([
    "1 src/main/java 20",
    "2 util 10",
    "2 A.java 10",
    "1 b9.py 10",
    "1 b10.py 10",
  ]);
});

test("the trail to a file passes through joined folders", () => {
  const names = trailTo(root, "src/main/java/util/B.java").map(({ name }) => name);
  expect(names).toEqual(["", "src/main/java", "util", "B.java"]);
});

test("a missing path is explained by the skipped folder that it lies in", () => {
  const rows = [
    { path: "src/dist.py", status: "indexed", folder: false, partial: false, reason: null },
    { path: "a.c", status: "indexed", folder: false, partial: true, reason: "a syntax error" },
    { path: "dist", status: "skipped", folder: true, partial: false, reason: "ignored" },
  ] as const;
  const found = (text: string) => explain([...rows], text).map(({ path }) => path);
  expect(found("C:\\shop\\dist\\app.js")).toEqual(["dist"]);
  expect(found("/home/me/shop/src/dist.py")).toEqual(["src/dist.py"]);
  expect(found("DIST")).toEqual(["dist", "src/dist.py"]);
  expect(found("distant/a.js")).toEqual([]);
  expect(found("")).toEqual(["dist", "a.c"]);
});
