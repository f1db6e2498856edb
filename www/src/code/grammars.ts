/** The grammar that colours each language. Each is fetched when it is first needed. */
import { type Language, StreamLanguage, type StreamParser } from "@codemirror/language";

const clike = () => import("@codemirror/legacy-modes/mode/clike");
const javascript = () => import("@codemirror/lang-javascript");
const cpp = async () => (await import("@codemirror/lang-cpp")).cppLanguage;
const html = async () => (await import("@codemirror/lang-html")).html().language;
const css = async () => (await import("@codemirror/lang-css")).cssLanguage;
const python = async () => (await import("@codemirror/lang-python")).pythonLanguage;
const stream = (parser: StreamParser<unknown>) => StreamLanguage.define(parser);

/** For languages that CodeMirror lacks, and whose comments and strings look like C's. */
async function withKeywords(name: string, keywords: string): Promise<Language> {
  const words = Object.fromEntries(keywords.split(" ").map((word) => [word, true]));
  return stream((await clike()).clike({ name, keywords: words, multiLineStrings: true }));
}

const LOADERS: Record<string, () => Promise<Language>> = {
  assembly: async () => stream((await import("@codemirror/legacy-modes/mode/gas")).gas),
  astro: html,
  bash: async () => stream((await import("@codemirror/legacy-modes/mode/shell")).shell),
  c: cpp,
  cpp,
  csharp: async () => stream((await clike()).csharp),
  css,
  dart: async () => stream((await clike()).dart),
  diff: async () => stream((await import("@codemirror/legacy-modes/mode/diff")).diff),
  elixir: async () => stream((await import("@codemirror/legacy-modes/mode/ruby")).ruby),
  gleam: () =>
    withKeywords(
      "gleam",
      "as assert case const echo fn if import let opaque panic pub todo type use",
    ),
  go: async () => (await import("@codemirror/lang-go")).goLanguage,
  haskell: async () => stream((await import("@codemirror/legacy-modes/mode/haskell")).haskell),
  html,
  java: async () => (await import("@codemirror/lang-java")).javaLanguage,
  javascript: async () => (await javascript()).jsxLanguage,
  json: async () => (await import("@codemirror/lang-json")).jsonLanguage,
  kotlin: async () => stream((await clike()).kotlin),
  lua: async () => stream((await import("@codemirror/legacy-modes/mode/lua")).lua),
  markdown: async () => (await import("@codemirror/lang-markdown")).markdownLanguage,
  notebook: python,
  php: async () => (await import("@codemirror/lang-php")).php({ plain: true }).language,
  python,
  razor: html,
  ruby: async () => stream((await import("@codemirror/legacy-modes/mode/ruby")).ruby),
  rust: async () => (await import("@codemirror/lang-rust")).rustLanguage,
  scala: async () => stream((await clike()).scala),
  scss: css,
  sql: async () => stream((await import("@codemirror/legacy-modes/mode/sql")).standardSQL),
  svelte: html,
  swift: async () => stream((await import("@codemirror/legacy-modes/mode/swift")).swift),
  toml: async () => stream((await import("@codemirror/legacy-modes/mode/toml")).toml),
  tsx: async () => (await javascript()).tsxLanguage,
  typescript: async () => (await javascript()).typescriptLanguage,
  vue: html,
  xml: async () => stream((await import("@codemirror/legacy-modes/mode/xml")).xml),
  yaml: async () => (await import("@codemirror/lang-yaml")).yamlLanguage,
  zig: () =>
    withKeywords(
      "zig",
      "and break catch comptime const continue defer else enum errdefer error export extern fn " +
        "for if inline or orelse pub return struct switch test try union unreachable var while",
    ),
};

/** File endings and the names that Markdown fences use. */
const ALIASES: Record<string, string> = {
  "c#": "csharp",
  "c++": "cpp",
  asm: "assembly",
  cs: "csharp",
  js: "javascript",
  jsx: "javascript",
  md: "markdown",
  py: "python",
  rb: "ruby",
  rs: "rust",
  sh: "bash",
  shell: "bash",
  ts: "typescript",
  yml: "yaml",
};

export async function loadGrammar(language: string): Promise<Language | null> {
  const name = Object.hasOwn(ALIASES, language) ? ALIASES[language] : language;
  return name && Object.hasOwn(LOADERS, name) ? ((await LOADERS[name]?.()) ?? null) : null;
}
