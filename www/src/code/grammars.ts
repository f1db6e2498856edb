/** The grammar that colours each language. Each is fetched when it is first needed. */
import { Language, StreamLanguage } from "@codemirror/language";
import highlighters, { type Highlighter } from "virtual:languages/highlighters";

/** Answers often show a diff, which is not a language of the index. */
const DIFF: Highlighter = {
  language: "diff",
  names: ["diff"],
  endings: [],
  load: async () => (await import("@codemirror/legacy-modes/mode/diff")).diff,
};

/**
 * `name` is a language's name, alias or file ending, as after a Markdown fence. With a file's
 * `path`, its ending chooses among the variants of that language, such as TSX.
 */
export async function loadGrammar(name: string, path = ""): Promise<Language | null> {
  const ending = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  const all = [...highlighters, DIFF];
  const highlighter =
    all.find(({ language, endings }) => language === name && endings.includes(ending)) ??
    all.find(({ names }) => names.includes(name)) ??
    all.find(({ endings }) => endings.includes(name));
  if (!highlighter) return null;
  if ("keywords" in highlighter) return withKeywords(highlighter.language, highlighter.keywords);
  const exported = await highlighter.load();
  if (typeof exported === "function") return exported(highlighter.options).language;
  return exported instanceof Language ? exported : StreamLanguage.define(exported);
}

/** For languages that CodeMirror lacks, and whose comments and strings look like C's. */
async function withKeywords(name: string, words: string[]): Promise<Language> {
  const { clike } = await import("@codemirror/legacy-modes/mode/clike");
  const keywords = Object.fromEntries(words.map((word) => [word, true]));
  return StreamLanguage.define(clike({ name, keywords, multiLineStrings: true }));
}
