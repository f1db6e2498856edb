import type { ComponentChildren } from "preact";
import { useId, useMemo, useRef, useState } from "preact/hooks";
import { classes } from "../ui";
import { useSize } from "../ui/useSize";
import "./diagram.css";
import { type Arrow, type Box, type Direction, layOut } from "./layout";

/** Below this, text is too small to read, and the picture scrolls instead. */
const SMALLEST_SCALE = 0.72;

interface DiagramProps {
  graph: { boxes: Box[]; arrows: Arrow[] };
  direction: Direction;
  children: (id: string) => ComponentChildren;
}

/** Boxes and arrows. The arrows of the box under the pointer or the focus stand out. */
export function Diagram({ graph, direction, children }: DiagramProps) {
  const picture = useMemo(() => layOut(graph.boxes, graph.arrows, direction), [graph, direction]);
  const [lit, setLit] = useState<string | null>(null);
  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame).width || picture.width;
  const head = useId();
  const zoom = Math.max(SMALLEST_SCALE, Math.min(1, room / picture.width));

  return (
    <div class="diagram" ref={frame}>
      <div style={{ width: `${picture.width}px`, height: `${picture.height}px`, zoom }}>
        <svg width={picture.width} height={picture.height} aria-hidden="true">
          <marker
            id={head}
            markerUnits="userSpaceOnUse"
            markerWidth="8"
            markerHeight="8"
            refX="7"
            refY="4"
            orient="auto"
          >
            <path d="M0,0.5 8,4 0,7.5z" />
          </marker>
          {picture.arrows.map(({ from, to, path, strength = 0, uncertain }) => (
            <path
              key={`${from} ${to}`}
              class={classes(
                "arrow",
                uncertain && "uncertain",
                lit !== null && (lit === from || lit === to ? "lit" : "dim"),
              )}
              d={path}
              stroke-width={1.2 + 1.8 * strength}
              marker-end={`url(#${head})`}
            />
          ))}
        </svg>
        {picture.boxes.map(({ id, x, y, width, height }) => (
          <div
            key={id}
            class="diagram-box"
            style={{ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` }}
            onPointerEnter={() => setLit(id)}
            onPointerLeave={() => setLit(null)}
            onFocusIn={() => setLit(id)}
            onFocusOut={() => setLit(null)}
          >
            {children(id)}
          </div>
        ))}
      </div>
    </div>
  );
}
