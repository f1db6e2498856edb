import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useKeptScroll } from "../place/kept";
import { classes } from "./classes";

/** The scrolling part of a pane. It keeps its place through Back and a reload, by its name. */
export function ScrollPane(props: { keptAs: string; class?: string; children: ComponentChildren }) {
  const scroller = useRef<HTMLDivElement>(null);
  useKeptScroll(scroller, props.keptAs);
  return (
    <div ref={scroller} class={classes("pane-scroll", props.class)}>
      {props.children}
    </div>
  );
}
