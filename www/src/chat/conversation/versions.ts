/** Retry and Edit make a conversation a tree. The turns that follow the same one are versions. */
import type { StoredTurn, Turn } from "./types";

/** The oldest first. A turn of version 1 follows the one before it. */
export function linked(stored: StoredTurn[]): Turn[] {
  let last: string | null = null;
  return stored
    .toSorted((a, b) => a.askedAt - b.askedAt)
    .map((turn) => {
      const parent = turn.parent === undefined ? last : turn.parent;
      if (turn.version === 1) last = turn.id;
      return { ...turn, parent };
    });
}

/** The turns that lead to `id`, itself included. */
export function pathTo(all: Turn[], id: string | null | undefined): Turn[] {
  const path: Turn[] = [];
  for (const turn of all.toReversed()) {
    if (turn.id !== id) continue;
    path.push(turn);
    id = turn.parent;
  }
  return path.reverse();
}

/** The path through `chosen`, on to the latest turn after it. Without a choice, the latest of all. */
export function shownTurns(all: Turn[], chosen?: string): Turn[] {
  const after = new Set<string | null>();
  const latest = all.filter(
    ({ id, parent }) => (id === chosen || after.has(parent)) && after.add(id),
  );
  return pathTo(all, (latest.at(-1) ?? all.at(-1))?.id);
}

export function versionsOf(all: Turn[], turn: Turn): Turn[] {
  return all.filter(({ parent }) => parent === turn.parent);
}
