/** Turns a file's new text into edits of its old one, through which every place can be followed. */
import { ChangeSet, type ChangeSpec, type Text } from "@codemirror/state";
import { diffLines } from "diff";
import type { LineRange } from "../place/fragment";

/** The cost of comparing grows with its square. Beyond it, the file counts as written anew. */
const MOST_CHANGED_LINES = 2000;

/** Null if the two have too little in common. */
export function editsBetween(old: Text, text: string): ChangeSet | null {
  const runs = diffLines(old.toString(), text, { maxEditLength: MOST_CHANGED_LINES });
  if (!runs) return null;
  const changes: ChangeSpec[] = [];
  let from = 0;
  for (const { value, added, removed } of runs) {
    if (added) changes.push({ from, insert: value });
    else if (removed) changes.push({ from, to: from + value.length });
    if (!added) from += value.length;
  }
  return ChangeSet.of(changes, old.length, "\n");
}

/** Where some lines stand after `edits`. Lines that were replaced give way to their replacement. */
export function followLines(old: Text, edits: ChangeSet, lines: LineRange): LineRange {
  const now = edits.apply(old);
  const follow = (number: number) => {
    const { to } = old.line(Math.min(number, old.lines));
    return now.lineAt(edits.mapPos(to, to === old.lineAt(to).from ? 1 : -1)).number;
  };
  const start = follow(lines.start);
  return { start, end: Math.max(start, follow(lines.end)) };
}
