/** What the viewer paints over the text. Only lines in sight cost anything. */
import { type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import type { LineRange } from "../place";

export interface Paint {
  lines: LineRange | null;
  /** The words that the search matched in this file. */
  words: string[];
  /** The name under the pointer, once it is known to have a definition. */
  link: { from: number; to: number } | null;
}

export const repaint = StateEffect.define<Partial<Paint>>();

const paint = StateField.define<Paint>({
  create: () => ({ lines: null, words: [], link: null }),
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
  const { lines, words, link } = state.field(paint);
  const pattern = words.length > 0 ? patternOf(words) : null;
  const ranges: Range<Decoration>[] = [];
  const last = state.doc.lineAt(viewport.to).number;
  for (let number = state.doc.lineAt(viewport.from).number; number <= last; number++) {
    const { from, text } = state.doc.line(number);
    if (!lines || number < lines.start || number > lines.end) continue;
    ranges.push(MARKED_LINE.range(from));
    for (const match of pattern ? text.slice(0, LONGEST_SEARCHED_LINE).matchAll(pattern) : []) {
      ranges.push(FOUND.range(from + match.index, from + match.index + match[0].length));
    }
  }
  if (link && link.to <= state.doc.length) ranges.push(LINK.range(link.from, link.to));
  return Decoration.set(ranges, true);
}

function patternOf(words: string[]): RegExp {
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  return new RegExp(longestFirst.map((word) => word.replace(/[^\w\s]/g, "\\$&")).join("|"), "g");
}

export const decorations = [paint, EditorView.decorations.of(decorate)];
