/** Cuts an answer into the prose and code that the engine checks. */
import type { MarkedToken, Token } from "marked";
import type { Opening, Piece } from "../../engine";
import { lex } from "./lexer";

export function piecesOf(markdown: string): Piece[] {
  return [...piecesIn(lex(markdown)).values()];
}

/** The first word after a fence, which is usually a language. */
export function languageOf(info = ""): string {
  return /^[\w#+-]*/.exec(info)?.[0].toLowerCase() ?? "";
}

/** In the order of the answer, each under the token that displays it. */
export function piecesIn(answer: Token[]): Map<Token, Piece> {
  const pieces = new Map<Token, Piece>();
  let opens: Opening | undefined;

  function add(token: Token, piece: Piece): void {
    pieces.set(token, opens && piece.kind !== "block" ? { ...piece, opens } : piece);
    opens = undefined;
  }

  function walk(tokens: Token[], opening?: Opening): void {
    opens ??= opening;
    for (const token of tokens as MarkedToken[]) visit(token);
  }

  function visit(token: MarkedToken): void {
    switch (token.type) {
      case "code":
        return add(token, { kind: "block", text: token.text, language: languageOf(token.lang) });
      case "codespan":
        return add(token, { kind: "code", text: token.text });
      case "paragraph":
      case "heading":
        return walk(token.tokens, token.type);
      case "list":
        for (const item of token.items) walk(item.tokens, "item");
        return;
      case "table":
        for (const row of [token.header, ...token.rows]) {
          opens = "item";
          for (const cell of row) walk(cell.tokens, "cell");
        }
        opens = undefined;
        return;
      case "link":
        if (!token.href.endsWith(token.text)) walk(token.tokens);
        return;
      case "text":
        if (token.tokens) walk(token.tokens);
        else add(token, { kind: "prose", text: token.text });
        return;
      default:
        if ("tokens" in token) walk(token.tokens);
    }
  }

  walk(answer);
  return pieces;
}
