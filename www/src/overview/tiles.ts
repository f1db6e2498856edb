/** Lays a folder out as nested rectangles whose areas follow their lines. */
import { hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import type { TreeNode } from "../files/tree";

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Tile extends Rectangle {
  node: TreeNode;
  /** An `open` folder shows its members; the `rest` stands for those of `node` too small to show. */
  kind: "file" | "open" | "closed" | "rest";
  depth: number;
}

/** In square pixels. It bounds the number of tiles by the map's size, whatever the project's. */
const SMALLEST_TILE = 400;
const SMALLEST_OPEN = { width: 64, height: 56 };
const HEADING_HEIGHT = 20;
const GAP = 2;

export function layOutTiles(folder: TreeNode, area: Rectangle, depth = 0): Tile[] {
  const members = folder.children ?? [];
  const weightOf = (node: TreeNode) => Math.max(node.lines, 1);
  const total = members.reduce((sum, node) => sum + weightOf(node), 0);
  const smallest = (SMALLEST_TILE * total) / (area.width * area.height);
  const shares = members
    .filter((node) => weightOf(node) >= smallest)
    .map((node) => ({ node, weight: weightOf(node) }))
    .sort((a, b) => b.weight - a.weight);
  const rest = total - shares.reduce((sum, share) => sum + share.weight, 0);
  if (rest > 0) shares.push({ node: folder, weight: rest });

  const whole = { node: folder, weight: 0 };
  const parts = hierarchy(whole, (share) => (share === whole ? shares : null));
  const placed = treemap<typeof whole>()
    .tile(treemapSquarify.ratio(1.3))
    .size([area.width, area.height])
    .paddingInner(GAP)
    .round(true)(parts.sum((share) => share.weight));

  return (placed.children ?? []).flatMap(({ data: { node }, x0, y0, x1, y1 }): Tile[] => {
    const tile = { node, depth, x: area.x + x0, y: area.y + y0, width: x1 - x0, height: y1 - y0 };
    if (node === folder) return [{ ...tile, kind: "rest" }];
    if (!node.children) return [{ ...tile, kind: "file" }];
    if (tile.width < SMALLEST_OPEN.width || tile.height < SMALLEST_OPEN.height) {
      return [{ ...tile, kind: "closed" }];
    }
    const inside = {
      x: tile.x + GAP + 1,
      y: tile.y + HEADING_HEIGHT,
      width: tile.width - 2 * GAP - 2,
      height: tile.height - HEADING_HEIGHT - GAP - 1,
    };
    return [{ ...tile, kind: "open" }, ...layOutTiles(node, inside, depth + 1)];
  });
}

/** For each tile that stands for any of `paths`, the rank of the first of them. */
export function lightTiles(tiles: Tile[], paths: string[]): Map<Tile, number> {
  const byPath = new Map(tiles.map((tile) => [tile.node.path, tile]));
  const lit = new Map<Tile, number>();
  paths.forEach((path, at) => {
    let nearest = path;
    while (nearest && !byPath.has(nearest)) nearest = nearest.replace(/[^/]*\/?$/, "");
    const tile = byPath.get(nearest);
    if (tile && !lit.has(tile)) lit.set(tile, at + 1);
  });
  return lit;
}

/** A tile goes by its own name, also while it is lit for a file within it. */
export function labelOf({ kind, node }: Tile): string {
  if (kind === "rest") return "small files";
  return kind === "file" ? node.name : `${node.name}/`;
}
