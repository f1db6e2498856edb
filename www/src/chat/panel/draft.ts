/** The question being written. It outlives the panel, and other parts of the page add to it. */
import { batch, signal } from "@preact/signals";
import type { Turn } from "../conversation/types";

export interface Draft {
  text: string;
  /** Files, symbols or `path:10-20` ranges that go to the model first. */
  pins: string[];
  /** The turn whose question is being edited. */
  editing?: Turn;
  /** It is sent as soon as it can be. */
  submitted?: boolean;
}

export const EMPTY_DRAFT: Draft = { text: "", pins: [] };
export const draft = signal(EMPTY_DRAFT);

/** Rises when the composer should take the focus. */
export const focusRequests = signal(0);

export function askAbout(about: { pins?: string[]; question?: string; send?: boolean }): void {
  const { text, pins } = draft.peek();
  compose({
    text: about.question ?? text,
    pins: [...new Set([...pins, ...(about.pins ?? [])])],
    submitted: about.send,
  });
}

export function compose(next: Draft): void {
  batch(() => {
    draft.value = next;
    focusRequests.value++;
  });
}
