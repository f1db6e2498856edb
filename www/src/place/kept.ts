/** How the user left each list and pane, so that it looks the same after Back or a reload. */
import { type Signal, signal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { placeProject } from "./router";

const STORAGE_KEY = "dowse.kept";
const MOST_KEPT = 300;
/** A name may hold a whole pasted diff. */
const LONGEST_NAME = 300;
const INPUTS = ["wheel", "pointerdown", "keydown"];

/** The one that was last asked for comes last. */
const values = new Map<string, Signal<unknown>>(load());

/** The open project's value of this name. It lasts as long as the tab, and must survive JSON. */
export function kept<Value>(name: string, initial: Value): Signal<Value> {
  const key = `${placeProject.value} ${name.length} ${name.slice(0, LONGEST_NAME)}`;
  const value = values.get(key) ?? signal(initial);
  values.delete(key);
  values.set(key, value);
  const [oldest = key] = values.keys();
  if (values.size > MOST_KEPT) values.delete(oldest);
  return value as Signal<Value>;
}

export function keptScroll(name: string): Signal<number> {
  return kept(`scroll of ${name}`, 0);
}

/** Scrolls to where `name` was left, as its content arrives, until the user does something. */
export function useKeptScroll(scroller: RefObject<HTMLElement | null>, name: string | null): void {
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || name === null) return;
    const offset = keptScroll(name);
    let isRestoring = true;
    let frame = 0;
    const settle = () => {
      if (!isRestoring) return;
      element.scrollTop = offset.peek();
      isRestoring = element.clientHeight === 0 || Math.abs(element.scrollTop - offset.peek()) > 1;
    };
    const restore = () => {
      // A hidden element forgets its offset.
      isRestoring ||= element.clientHeight === 0;
      if (!isRestoring) return;
      element.scrollTop = offset.peek();
      // What is still to be drawn in this frame may shift it.
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(settle);
    };
    const giveUp = () => (isRestoring = element.clientHeight === 0);
    const save = () => {
      if (!isRestoring && element.clientHeight > 0) offset.value = element.scrollTop;
    };

    restore();
    const [size, content] = [new ResizeObserver(restore), new MutationObserver(restore)];
    size.observe(element);
    content.observe(element, { childList: true, subtree: true });
    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    element.addEventListener("scroll", save, options);
    for (const input of INPUTS) addEventListener(input, giveUp, { ...options, capture: true });
    return () => {
      cancelAnimationFrame(frame);
      size.disconnect();
      content.disconnect();
      listening.abort();
    };
  }, [name]);
}

function load(): [string, Signal<unknown>][] {
  try {
    const stored = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]") as [string, unknown][];
    return stored.map(([key, value]) => [key, signal(value)]);
  } catch {
    return [];
  }
}

function store(): void {
  try {
    const entries = [...values].map(([key, value]) => [key, value.peek()]);
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(entries));
  } catch {
    // Where storage is blocked or full, a reload starts each list at its top.
  }
}

// A phone discards a hidden tab without a `pagehide`.
addEventListener("pagehide", store);
addEventListener("visibilitychange", store);
