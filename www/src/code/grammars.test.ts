import highlighters from "virtual:languages/highlighters";
import titles from "virtual:languages/titles";
import { expect, test } from "vitest";
import { loadGrammar } from "./grammars";
import { loadColourer } from "./tokenize";

const SAMPLE = '# A\n<a b="c">\nif (x) { f("s", 1); } // note\nkey: 1\n';

test.each(highlighters.map(({ names }) => names[0] ?? ""))("%s is coloured", async (name) => {
  const colour = await loadColourer(name);
  expect(
    colour?.(SAMPLE)
      .flat()
      .some((token) => token.class),
  ).toBe(true);
});

test.each([
  ["gleam", "pub"],
  ["zig", "for"],
  ["golang", "func"],
  ["kt", "fun"],
  ["c#", "using"],
  // Without the option `plain`, this would be the HTML before `<?php`.
  ["php", "echo"],
])("a fence marked %s knows the keyword %s", async (name, keyword) => {
  const colour = await loadColourer(name);
  expect(colour?.(`${keyword} x;`)[0]?.[0]).toEqual({ text: keyword, class: "tok-keyword" });
});

test("a file's ending chooses a variant, but not another language", async () => {
  expect(await loadGrammar("typescript", "a/b.TSX")).toBe(await loadGrammar("tsx"));
  expect(await loadGrammar("typescript", "a/b.ts")).not.toBe(await loadGrammar("tsx"));
  expect(await loadGrammar("python", "a/b.tsx")).toBe(await loadGrammar("python"));
});

test("a diff is coloured, and an unknown language is not", async () => {
  expect((await loadColourer("diff"))?.("-a")).toEqual([[{ text: "-a", class: "tok-removed" }]]);
  expect(await loadGrammar("constructor")).toBeNull();
  expect(await loadGrammar("")).toBeNull();
});

test("a language has its title", () => {
  expect(["csharp", "python"].map((name) => titles.get(name))).toEqual(["C#", "Python"]);
});
