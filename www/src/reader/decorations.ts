/** What the viewer paints over the text. Only lines in sight cost anything. */
import {
  type EditorState,
  type Line,
  type Range,
  StateEffect,
  StateField,
} from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import type { Mark } from "../code/marks";
import type { LineRange } from "../place";
import type { Matches } from "./matches";

export interface Paint {
  lines: LineRange | null;
  /** The words that a ranked search matched in this file. They are marked within `lines`. */
  words: string[];
  matches: Matches;
  /** The name under the pointer, once it is known to have a definition. */
  link: { from: number; to: number } | null;
}

export const repaint = StateEffect.define<Partial<Paint>>();

const paint = StateField.define<Paint>({
  create: () => ({ lines: null, words: [], matches: new Map(), link: null }),
  update: (value, { effects }) =>
    effects.reduce(
      (all, effect) => (effect.is(repaint) ? { ...all, ...effect.value } : all),
      value,
    ),
});

const MARKED_LINE = Decoration.line({ class: "marked-line" });
const FOUND = Decoration.mark({ class: "found" });
const LINK = Decoration.mark({ class: "link" });
/** Marking more of a minified line would only slow the scrolling. */
const LONGEST_SEARCHED_LINE = 2000;

function decorate({ state, viewport }: EditorView) {
  const { lines, link } = state.field(paint);
  const ranges: Range<Decoration>[] = [];
  const last = state.doc.lineAt(viewport.to).number;
  for (let number = state.doc.lineAt(viewport.from).number; number <= last; number++) {
    const line = state.doc.line(number);
    if (holds(lines, number)) ranges.push(MARKED_LINE.range(line.from));
    for (const [start, end] of foundOn(state, line))
      ranges.push(FOUND.range(line.from + start, line.from + end));
  }
  if (link && link.to <= state.doc.length) ranges.push(LINK.range(link.from, link.to));
  return Decoration.set(ranges, true);
}

/** Where the search matched on a line. */
export function foundOn(state: EditorState, { number, text }: Line): Mark[] {
  const { lines, words, matches } = state.field(paint);
  const match = matches.get(number);
  // After an edit, the text may arrive before its matches.
  if (match?.text === text) return match.marks;
  if (words.length === 0 || !holds(lines, number)) return [];
  const found = text.slice(0, LONGEST_SEARCHED_LINE).matchAll(patternOf(words));
  return Array.from(found, ({ index, 0: word }) => [index, index + word.length]);
}

function holds(lines: LineRange | null, number: number): boolean {
  return !!lines && lines.start <= number && number <= lines.end;
}

function patternOf(words: string[]): RegExp {
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  return new RegExp(longestFirst.map((word) => word.replace(/[^\w\s]/g, "\\$&")).join("|"), "g");
}

export const decorations = [paint, EditorView.decorations.of(decorate)];
