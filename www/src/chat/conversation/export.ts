/** A conversation as Markdown. */
import { providerName } from "../providers/catalog";
import { answerOf, givenIn, placeOf } from "./turns";
import type { Conversation, Turn } from "./types";

export function markdownFile(conversation: Conversation, turns: Turn[]): File {
  const { title, endpoint, createdAt } = conversation;
  const date = new Date(createdAt).toISOString().slice(0, 10);
  const blocks = [
    `# ${literal(title)}`,
    `${providerName(endpoint.provider)}, ${literal(endpoint.model)}, ${date}`,
    ...turns.flatMap(turnBlocks),
  ];
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["conversation"];
  const name = `${[...words.join("-")].slice(0, 50).join("")}.md`;
  return new File([`${blocks.join("\n\n")}\n`], name, { type: "text/markdown" });
}

function turnBlocks(turn: Turn): string[] {
  const flags = turn.findings?.filter(({ verdict }) => verdict === "flagged") ?? [];
  const ending = turn.failure?.message ?? (turn.state !== "done" && "The answer was stopped.");
  return [
    "## Question",
    turn.question.replace(/^/gm, "> "),
    "## Answer",
    closingFence(answerOf(turn)),
    ...(ending ? [`**${literal(ending)}**`] : []),
    ...list(
      "Flagged",
      flags.map(({ message }) => literal(message)),
    ),
    ...list(
      "Sources",
      givenIn(turn).sources.map((source) => literal(placeOf(source))),
    ),
  ].filter(Boolean);
}

function list(heading: string, items: string[]): string[] {
  return items.length > 0 ? [`### ${heading}`, items.map((item) => `- ${item}`).join("\n")] : [];
}

/** An answer that stopped inside a code block would otherwise swallow the rest of the file. */
function closingFence(answer: string): string {
  let open = "";
  for (const [, fence = "", rest] of answer.matchAll(/^ *(`{3,}|~{3,})(.*)$/gm)) {
    if (!open) open = fence;
    else if (fence.startsWith(open) && !rest?.trim()) open = "";
  }
  return open ? `${answer}\n${open}` : answer;
}

/** An underscore within a word means nothing to Markdown, and is left as it is. */
function literal(text: string): string {
  return text.replace(/[\\`*[\]<]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&");
}
