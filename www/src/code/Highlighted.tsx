import { Fragment } from "preact";
import { colourLines, type Token } from "./colour";
import { applyMarks, type Mark } from "./marks";
import "./syntax.css";

/** Coloured code, to go inside a `code` or `pre`. `language` may be a Markdown fence's name. */
export function Highlighted({ text, language }: { text: string; language: string }) {
  return colourLines(text, language).map((tokens, at) => (
    <Fragment key={at}>
      {at > 0 && "\n"}
      <Tokens tokens={tokens} />
    </Fragment>
  ));
}

export function Tokens({ tokens, marks = [] }: { tokens: Token[]; marks?: readonly Mark[] }) {
  return applyMarks(tokens, marks).map((piece) => {
    if (piece.marked) return <mark>{piece.text}</mark>;
    return piece.class ? <span class={piece.class}>{piece.text}</span> : piece.text;
  });
}
