/** Reads a model's Markdown. It is never turned into HTML: see `Markdown.tsx`. */
import { Marked, type MarkedToken, type Token, type Tokens } from "marked";

/** Markdown would read the underscores of `pkg/__init__.py` and `__call__` as emphasis. */
const DUNDER = /__[a-z][a-z_]*__/;
const AT_DUNDER = new RegExp(`^${DUNDER.source}`);

const marked = new Marked({
  gfm: true,
  extensions: [
    {
      name: "dunder",
      level: "inline",
      start: (source) => DUNDER.exec(source)?.index,
      tokenizer(source) {
        const raw = AT_DUNDER.exec(source)?.[0];
        return raw ? { type: "text", raw, text: raw } : undefined;
      },
    },
  ],
  // Tags are text like any other.
  tokenizer: { html: () => undefined, tag: () => undefined },
});

export function lex(markdown: string): Token[] {
  return marked.lexer(markdown);
}

/** The tokens with adjacent text joined, so that a citation is within one of them. */
export function joined(tokens: Token[]): MarkedToken[] {
  const result: MarkedToken[] = [];
  for (const token of tokens.flatMap(unlinked)) {
    const last = result.at(-1);
    if (!isPlain(token)) result.push(token);
    else if (last && isPlain(last)) result[result.length - 1] = plain(last.text + token.text);
    else result.push(plain(token.text));
  }
  return result;
}

function isWebLink(href: string): boolean {
  return /^https?:\/\//i.test(href) && URL.canParse(href);
}

/** Only links to the web stay links. One to a line of a file becomes a citation to be checked. */
function unlinked(token: Token): MarkedToken[] {
  const known = token as MarkedToken;
  if (known.type === "image") return [plain(`[image${known.text && `: ${known.text}`}]`)];
  if (known.type !== "link" || isWebLink(known.href)) return [known];
  const citesLine = (text: string) => /\w(:L?|#L)\d/.test(text);
  const citation = citesLine(known.href) && !citesLine(known.text) ? [` (${known.href})`] : [];
  return [...known.tokens.flatMap(unlinked), ...citation.map(plain)];
}

function isPlain(token: MarkedToken): token is Tokens.Text | Tokens.Escape {
  return token.type === "escape" || (token.type === "text" && !token.tokens);
}

function plain(text: string): Tokens.Text {
  return { type: "text", raw: text, text };
}
