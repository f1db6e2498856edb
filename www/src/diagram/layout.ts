import { graphlib, layout } from "@dagrejs/dagre";

export interface Box {
  id: string;
  width: number;
  height: number;
}

export interface Arrow {
  from: string;
  to: string;
  /** From 0 to 1: how thick it is drawn. */
  strength?: number;
  uncertain?: boolean;
}

export type Direction = "down" | "right";

interface Point {
  x: number;
  y: number;
}

/** Places boxes in layers so that most arrows run in `direction`. */
export function layOut(boxes: Box[], arrows: Arrow[], direction: Direction) {
  const graph = new graphlib.Graph();
  const spacing =
    direction === "down" ? { nodesep: 14, ranksep: 38 } : { nodesep: 10, ranksep: 56 };
  const whole = {
    rankdir: direction === "down" ? "TB" : "LR",
    acyclicer: "greedy",
    edgesep: 8,
    marginx: 8,
    marginy: 8,
    width: 0,
    height: 0,
    ...spacing,
  };
  graph.setGraph(whole);
  // Numbered, since the library keeps nodes in plain objects and a path may be `__proto__`.
  const numbers = new Map(boxes.map(({ id }, at) => [id, `${at}`]));
  const placed = boxes.map((box) => ({ ...box, x: 0, y: 0 }));
  placed.forEach((box, at) => graph.setNode(`${at}`, box));
  const routed = arrows.flatMap((arrow) => {
    const [from, to] = [numbers.get(arrow.from), numbers.get(arrow.to)];
    if (from === undefined || to === undefined || from === to) return [];
    const route = { points: [] as Point[], weight: 1 + Math.round(9 * (arrow.strength ?? 0)) };
    graph.setEdge(from, to, route);
    return [{ arrow, route }];
  });
  layout(graph);
  return {
    width: whole.width,
    height: whole.height,
    boxes: placed.map((box) => ({ ...box, x: box.x - box.width / 2, y: box.y - box.height / 2 })),
    arrows: routed.map(({ arrow, route }) => ({ ...arrow, path: curveThrough(route.points) })),
  };
}

function curveThrough(points: Point[]): string {
  const steps = points.map((point, at) => {
    const next = points[at + 1];
    if (at === 0 || !next) return `${at === 0 ? "M" : "L"}${point.x},${point.y}`;
    const end =
      at + 2 === points.length ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
    return `Q${point.x},${point.y} ${end.x},${end.y}`;
  });
  return steps.slice(0, points.length > 2 ? -1 : undefined).join("");
}
