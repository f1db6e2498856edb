import type { ComponentChildren } from "preact";
import { classes } from "./classes";

interface CutStartProps {
  class?: string;
  maxWidth?: string;
  children: ComponentChildren;
}

/** Text that loses its start when there is little room, such as a path. */
export function CutStart(props: CutStartProps) {
  return (
    <span class={classes("cut-start", props.class)} style={{ maxWidth: props.maxWidth }}>
      <bdi dir="ltr">{props.children}</bdi>
    </span>
  );
}
