/** A conversation as Markdown. */
import { marked } from "marked";
import { providerName } from "../providers/catalog";
import type { Endpoint } from "../providers/types";
import { citedIn, pinsOf } from "./thread";
import { answerOf, placeOf, shortfallOf } from "./turns";
import type { Conversation, Turn } from "./types";

export function markdownFile(conversation: Conversation, turns: Turn[]): File {
  const { title, endpoint, createdAt } = conversation;
  const date = new Date(createdAt).toISOString().slice(0, 10);
  const blocks = [
    `# ${literal(title)}`,
    `${nameOf(endpoint)}, ${date}`,
    ...turns.flatMap((turn) => turnBlocks(turn, endpoint)),
  ];
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["conversation"];
  const name = `${[...words.join("-")].slice(0, 50).join("")}.md`;
  return new File([`${blocks.join("\n\n")}\n`], name, { type: "text/markdown" });
}

function nameOf({ provider, model }: Endpoint): string {
  return `${providerName(provider)}, ${literal(model)}`;
}

function turnBlocks(turn: Turn, usual: Endpoint): string[] {
  const flags = turn.findings?.filter(({ verdict }) => verdict === "flagged") ?? [];
  const ending = turn.failure?.message ?? shortfallOf(turn);
  const [answer, model] = [answerOf(turn), nameOf(turn.endpoint ?? usual)];
  return [
    "## Question",
    inert(turn.question).replace(/^/gm, "> "),
    line("Pinned", pinsOf(turn)),
    model === nameOf(usual) ? "## Answer" : `## Answer by ${model}`,
    inert(answer),
    ending ? `**${literal(ending)}**` : "",
    answer && !turn.findings ? "**This answer has not been checked.**" : "",
    line("Checked sources", [...new Set(citedIn(turn).map(placeOf))]),
    ...list(
      "Flagged",
      flags.map(({ message }) => message),
    ),
    ...list("Notes", turn.notices),
  ].filter(Boolean);
}

function line(label: string, items: string[]): string {
  return items.length > 0 ? `${label}: ${items.map(literal).join(", ")}` : "";
}

function list(heading: string, items: string[]): string[] {
  return items.length > 0
    ? [`### ${heading}`, items.map((item) => `- ${literal(item)}`).join("\n")]
    : [];
}

const FENCE = /^ *(`{3,}|~{3,})(.*)$/;
/** A code span or an escape, which are passed over, or else the start of an image or a tag. */
const LIVE_MARKUP = /(`+).*?[^`]\1(?!`)|\\.|(!(?=\[)|<(?=[A-Za-z/!?]))/g;

/** Whatever displays the file must not run a model's tags or load its images either. */
function inert(markdown: string): string {
  const escaped = escapedOutsideCode(markdown);
  return isInert(escaped) ? escaped : fenced(markdown);
}

/** Also false if the text would run on into what follows it. */
function isInert(markdown: string): boolean {
  const tokens = marked.lexer(`${markdown}\n\n# Next`);
  const types = new Set<string>();
  void marked.walkTokens(tokens, ({ type }) => void types.add(type));
  return tokens.at(-1)?.type === "heading" && !types.has("html") && !types.has("image");
}

function fenced(text: string): string {
  let fence = "```";
  while (text.includes(fence)) fence += "`";
  return `${fence}\n${text}\n${fence}`;
}

/** It goes by lines, so odd nesting can mislead it about what is code. */
function escapedOutsideCode(markdown: string): string {
  let open = "";
  const lines = markdown.split("\n").map((line) => {
    const [, fence = "", rest = ""] = FENCE.exec(line) ?? [];
    if (open) {
      if (fence.startsWith(open) && !rest.trim()) open = "";
      return line;
    }
    if (fence && !rest.includes("`")) open = fence;
    return line.replace(LIVE_MARKUP, (found, _, live?: string) => (live ? `\\${live}` : found));
  });
  // An answer that stopped inside a code block would otherwise swallow the rest of the file.
  return [...lines, ...(open ? [open] : [])].join("\n");
}

/** An underscore within a word means nothing to Markdown, and is left as it is. */
function literal(text: string): string {
  return text.replace(/[\\`*[\]<]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&");
}
