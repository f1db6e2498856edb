import { expect, test } from "vitest";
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
