/** The question being written. It outlives the panel, and other parts of the page add to it. */
import { batch, effect, signal } from "@preact/signals";
import { projectId } from "../../answers";
import { inSession } from "../conversation/in-session";
import type { Turn } from "../conversation/types";

export interface Draft {
  text: string;
  /** Files, symbols or `path:10-20` ranges, besides those that the conversation has pinned. */
  pins: string[];
  /** The turn whose question is being edited. Its pins are then all of them. */
  editing?: Turn;
  /** The text that it began with, which the user did not type. */
  offered?: string;
  /** It is sent as soon as it can be. */
  submitted?: boolean;
  /** The draft that this one has put aside, and that comes back after it. */
  shelved?: Draft;
}

/** What outlasts a reload. */
type Kept = Pick<Draft, "text" | "pins"> & { project: string | null };

const NAME = "dowse.draft";
const EMPTY_DRAFT: Draft = { text: "", pins: [] };

const kept = inSession((storage) => JSON.parse(storage.getItem(NAME) ?? "null") as Kept | null);
export const draft = signal<Draft>({ text: kept?.text ?? "", pins: kept?.pins ?? [] });

/** Rises when the composer should take the focus. */
export const focusRequests = signal(0);

// Pins name one project's code, and a question is not to be sent to another. One that was asked
// while none was open waits for the next.
let project = kept?.pins.length ? kept.project : null;
let isOpen = false;
projectId.subscribe((id) => {
  if (!id && !isOpen) return;
  const isAnother = project && id !== project;
  [project, isOpen] = [id, true];
  if (isAnother) draft.value = { text: flattened(draft.peek()).text, pins: [] };
});

effect(() => {
  const { text, pins } = flattened(draft.value);
  const record: Kept = { text, pins, project };
  inSession((storage) =>
    text || pins.length > 0
      ? storage.setItem(NAME, JSON.stringify(record))
      : storage.removeItem(NAME),
  );
});

export function askAbout(about: { pins?: string[]; question?: string; send?: boolean }): void {
  const before = draft.peek();
  const pins = [...new Set([...before.pins, ...(about.pins ?? [])])];
  if (about.question === undefined) return compose({ ...before, pins, submitted: about.send });
  const shelved = { text: flattened(before).text, pins: [] };
  compose({ text: about.question, offered: about.question, pins, submitted: about.send, shelved });
}

export function edit(turn: Turn): void {
  const { question, pins } = turn;
  compose({
    text: question,
    offered: question,
    pins,
    editing: turn,
    shelved: flattened(draft.peek()),
  });
}

/** The draft is sent or given up, and the one before it comes back. */
export function endDraft(): void {
  draft.value = draft.peek().shelved ?? EMPTY_DRAFT;
}

/** As one plain draft, with all that the user has typed. */
export function flattened({ text, pins, editing, offered, shelved = EMPTY_DRAFT }: Draft): Draft {
  const texts = new Set([shelved.text, text === offered ? "" : text]);
  return { text: [...texts].filter(Boolean).join("\n\n"), pins: editing ? shelved.pins : pins };
}

export function compose(next: Draft): void {
  batch(() => {
    draft.value = next;
    focusRequests.value++;
  });
}
