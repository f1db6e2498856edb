import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useKeptScroll } from "../place";
import { classes } from "../ui";

/** The part of a view that scrolls. Back and a reload return to where `name` was left. */
export function Scroller(props: { name: string; class?: string; children: ComponentChildren }) {
  const element = useRef<HTMLDivElement>(null);
  useKeptScroll(element, props.name);
  return (
    <div ref={element} class={classes("pane-scroll", props.class)}>
      {props.children}
    </div>
  );
}
