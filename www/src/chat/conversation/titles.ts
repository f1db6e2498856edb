import type { Conversation, Turn } from "./types";

const LONGEST_TITLE = 80;

/** Titled after `first`, the first question that is shown, unless the user has named it. */
export function retitled(conversation: Conversation, all: Turn[], first: Turn): Conversation {
  const { title } = conversation;
  const isOwn = title && !all.some((turn) => turn.parent === null && titleOf(turn) === title);
  return isOwn ? conversation : { ...conversation, title: titleOf(first) };
}

function titleOf({ question }: Turn): string {
  const letters = [...question.trim().replace(/\s+/g, " ")];
  return letters.slice(0, LONGEST_TITLE).join("") + (letters.length > LONGEST_TITLE ? "…" : "");
}
