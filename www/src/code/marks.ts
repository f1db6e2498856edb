import type { Token } from "./colour";

export type Mark = readonly [start: number, end: number];

/** Cuts a line's tokens where its marks start and end. */
export function applyMarks(tokens: Token[], marks: readonly Mark[]) {
  const pieces: (Token & { marked: boolean })[] = [];
  let start = 0;
  for (const token of tokens) {
    const end = start + token.text.length;
    const inside = marks.flat().filter((cut) => start < cut && cut < end);
    let from = start;
    for (const to of [...new Set(inside)].sort((a, b) => a - b).concat(end)) {
      const marked = marks.some((mark) => mark[0] <= from && from < mark[1]);
      pieces.push({ text: token.text.slice(from - start, to - start), class: token.class, marked });
      from = to;
    }
    start = end;
  }
  return pieces;
}

/** The tokens before an offset of their line, and those from it on. */
export function cutTokens(tokens: Token[], offset: number): [Token[], Token[]] {
  const pieces = applyMarks(tokens, [[0, offset]]);
  return [pieces.filter(({ marked }) => marked), pieces.filter(({ marked }) => !marked)];
}
