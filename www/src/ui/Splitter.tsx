import { effect, type Signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { remembered } from "./remembered";

const KEY_STEP = 24;

/** The width that the user gave a pane, or 0. Style sheets read it as `--NAME-width`. */
export function paneWidth(name: string): Signal<number> {
  const width = remembered(`${name}-width`, (stored) => Math.max(0, Number(stored)) || 0);
  effect(() => {
    const value = width.value > 0 ? `${width.value}px` : null;
    document.documentElement.style.setProperty(`--${name}-width`, value);
  });
  return width;
}

interface SplitterProps {
  label: string;
  width: Signal<number>;
  /** The pane that it resizes. */
  pane: "previous" | "next";
}

/** The edge between two panes. Drag it or use the arrows; a double click or Enter resets it. */
export function Splitter({ label, width, pane }: SplitterProps) {
  const edge = useRef<HTMLDivElement>(null);
  const grip = useRef({ x: 0, width: 0 });
  const [percent, setPercent] = useState(0);
  const direction = pane === "previous" ? 1 : -1;
  // Style sheets set the limits, so the real width may differ from the wanted one.
  const measure = () => edge.current?.[`${pane}ElementSibling`]?.getBoundingClientRect().width ?? 0;
  const resize = (from: number, by: number) =>
    (width.value = Math.max(1, Math.round(from + direction * by)));

  useLayoutEffect(() => setPercent(Math.round((100 * measure()) / innerWidth)), [width.value]);

  function handleKey(event: KeyboardEvent) {
    const step = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[event.key];
    if (step) resize(measure(), step);
    else if (event.key === "Enter") width.value = 0;
  }

  return (
    <div
      ref={edge}
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={percent}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        grip.current = { x: event.x, width: measure() };
      }}
      onPointerMove={(event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        resize(grip.current.width, event.x - grip.current.x);
      }}
      onDblClick={() => (width.value = 0)}
      onKeyDown={handleKey}
    />
  );
}
