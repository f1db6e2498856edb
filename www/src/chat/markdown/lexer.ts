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

/** Each text is as it is displayed, and adjacent ones are joined, so that none cuts a citation. */
export function lex(markdown: string): Token[] {
  return joined(marked.lexer(markdown));
}

function joined(tokens: Token[]): MarkedToken[] {
  const result: MarkedToken[] = [];
  for (const token of tokens.flatMap(unlinked)) {
    const last = result.at(-1);
    if (!isPlain(token)) result.push(joinedWithin(token));
    else if (last && isPlain(last)) last.text += decoded(token.text);
    else result.push(plain(decoded(token.text)));
  }
  return result;
}

function joinedWithin(token: MarkedToken): MarkedToken {
  for (const parent of parentsIn(token)) if (parent.tokens) parent.tokens = joined(parent.tokens);
  return token;
}

function parentsIn(token: MarkedToken): { tokens?: Token[] }[] {
  if (token.type === "list") return token.items;
  if (token.type === "table") return [...token.header, ...token.rows.flat()];
  return "tokens" in token ? [token] : [];
}

function isWebLink(href: string): boolean {
  return /^https?:\/\//i.test(href) && URL.canParse(href);
}

const CITES_LINE = /\w(:L?|#L)\d/;
const NAMES_FILE = /^[^:#?]+(\.\w+(#.*)?|(:L?|#L)\d.*)$/;

/** Only links to the web stay links. One to a file becomes a citation to be checked. */
function unlinked(token: Token): MarkedToken[] {
  const known = token as MarkedToken;
  if (known.type === "image") return [plain(`[image${known.text && `: ${known.text}`}]`)];
  if (known.type !== "link" || isWebLink(known.href)) return [known];
  const label = known.tokens.flatMap(unlinked);
  const words = known.text.replace(/[`*\\]/g, "");
  const path = known.href.replace(/^file:\/\//, "").replaceAll("%20", " ");
  if (CITES_LINE.test(words) || !NAMES_FILE.test(path)) return label;
  return path.includes(words) ? [plain(path)] : [...label, plain(` (${path})`)];
}

function isPlain(token: MarkedToken): token is Tokens.Text | Tokens.Escape {
  return token.type === "escape" || (token.type === "text" && !token.tokens);
}

function plain(text: string): Tokens.Text {
  return { type: "text", raw: text, text };
}

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', nbsp: "\u00a0" };

function decoded(text: string): string {
  return text.replace(/&(lt|gt|amp|quot|nbsp);/g, (whole, name: string) => ENTITIES[name] ?? whole);
}
