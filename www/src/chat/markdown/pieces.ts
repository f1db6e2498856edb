/** Cuts an answer into the prose and code that the engine checks. */
import type { Token } from "marked";
import type { Piece } from "../../engine";
import { joined, lex } from "./lexer";

export function piecesOf(markdown: string): Piece[] {
  return piecesIn(lex(markdown));
}

/** The first word after a fence, which is usually a language. */
export function languageOf(info = ""): string {
  return /^[\w#+-]*/.exec(info)?.[0].toLowerCase() ?? "";
}

function piecesIn(tokens: Token[]): Piece[] {
  return joined(tokens).flatMap((token): Piece[] => {
    switch (token.type) {
      case "code":
        return [{ kind: "block", text: token.text, language: languageOf(token.lang) }];
      case "codespan":
        return [{ kind: "code", text: token.text }];
      case "list":
        return piecesIn(token.items);
      case "table":
        return [...token.header, ...token.rows.flat()].flatMap((cell) => piecesIn(cell.tokens));
      case "link":
        return token.text === token.href ? [] : piecesIn(token.tokens);
      case "text":
        return token.tokens ? piecesIn(token.tokens) : [{ kind: "prose", text: token.text }];
      default:
        return "tokens" in token ? piecesIn(token.tokens) : [];
    }
  });
}
