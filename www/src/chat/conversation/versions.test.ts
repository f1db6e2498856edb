import { expect, test } from "vitest";
import { turn } from "./test-turns";
import { retitled } from "./titles";
import type { Conversation, Turn } from "./types";
import { linked, shownTurns, versionsOf } from "./versions";

const ids = (turns: Turn[]) => turns.map(({ id }) => id).join(" ");
const old = (id: string) => turn(id, "So.", { version: 1, parent: undefined });

/** Three turns of version 1. The second is edited and followed up, and then the first. */
const ALL = linked(
  [
    old("a"),
    old("b"),
    old("c"),
    turn("b2", "So.", { parent: "a" }),
    turn("d", "So.", { parent: "b2" }),
    turn("a2", ""),
  ].reverse(),
);

test.each([
  [undefined, "a2"],
  ["gone", "a2"],
  ["a", "a b2 d"],
  ["b", "a b c"],
  ["b2", "a b2 d"],
])("with %s chosen, the conversation is %s", (chosen, shown) => {
  expect(ids(shownTurns(ALL, chosen))).toBe(shown);
});

test("the versions of a turn follow the same one", () => {
  const versions = ALL.map((turn) => ids(versionsOf(ALL, turn)));
  expect(versions).toEqual(["a a2", "b b2", "c", "b b2", "d", "a a2"]);
});

test("the title follows the first question, unless the user gave it", () => {
  const after = (title: string) => retitled({ title } as Conversation, ALL, ALL[5]).title;
  expect(["", "a", "b", "Mine"].map(after)).toEqual(["a2", "a2", "b", "Mine"]);
});
