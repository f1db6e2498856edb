import { expect, test } from "vitest";
import { buildTree } from "../files/tree";
import { labelOf, layOutTiles, lightTiles } from "./tiles";

const AREA = { x: 0, y: 0, width: 900, height: 400 };

async function tilesOf(files: [path: string, lines: number][]) {
  return layOutTiles(
    await buildTree(files.map(([path, lines]) => ({ path, lines, language: "c" }))),
    AREA,
  );
}

test("areas follow lines", async () => {
  const [large, small] = await tilesOf([
    ["a.c", 100],
    ["b.c", 300],
  ]);
  expect(large.node.path).toBe("b.c");
  expect((large.width * large.height) / (small.width * small.height)).toBeCloseTo(3, 1);
});

test.each([1, 40, 3000])(
  "30,000 files in %i folders make few tiles, and each can light one",
  async (folders) => {
    const paths = Array.from({ length: 30_000 }, (_, at) => `d${at % folders}/f${at}.c`);
    const tiles = await tilesOf(paths.map((path, at) => [path, 1 + (at % 97) ** 2]));
    expect(tiles.length).toBeLessThan(1600);
    for (const path of [paths[0], paths[96], paths[29_999]]) {
      const [[tile]] = lightTiles(tiles, [path]);
      expect(path.startsWith(tile.node.path)).toBe(true);
      expect(tile.kind).not.toBe("open");
    }
  },
);

test("a folder that is lit for a file within it carries its own name", async () => {
  const tiles = await tilesOf([
    ["large.c", 1000],
    ["small/a.c", 3],
    ["small/b.c", 3],
  ]);
  const [[tile]] = lightTiles(tiles, ["small/b.c"]);
  expect(labelOf(tile)).toBe("small/");
});
