import { highlightCode } from "@lezer/highlight";
import type { Token } from "./colour";
import { loadGrammar } from "./grammars";
import { highlighter } from "./highlighter";

/** Typing shows the same snippets again and again. */
const MOST_REMEMBERED = 500;

export async function loadColourer(language: string) {
  const grammar = await loadGrammar(language);
  if (!grammar) return null;
  const remembered = new Map<string, Token[][]>();
  return (text: string): Token[][] => {
    const known = remembered.get(text);
    if (known) return known;
    const lines: Token[][] = [[]];
    highlightCode(
      text,
      grammar.parser.parse(text),
      highlighter,
      (piece, classes) => lines.at(-1)?.push({ text: piece, class: classes }),
      () => lines.push([]),
    );
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    remembered.set(text, lines);
    return lines;
  };
}
