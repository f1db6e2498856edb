// `www/languages-plugin.ts` makes these modules from each language's `language.toml`.

declare module "virtual:languages/titles" {
  /** How people write each language's name, such as `C#` for `csharp`. */
  const titles: ReadonlyMap<string, string>;
  export default titles;
}

declare module "virtual:languages/highlighters" {
  import type { Language, LanguageSupport, StreamParser } from "@codemirror/language";

  /** The three forms in which CodeMirror's packages export a language. */
  type Exported = Language | StreamParser<unknown> | ((options?: object) => LanguageSupport);

  export type Highlighter = {
    /** The name that the index gives its files. */
    language: string;
    names: string[];
    endings: string[];
  } & ({ load: () => Promise<Exported>; options?: object } | { keywords: string[] });

  const highlighters: Highlighter[];
  export default highlighters;
}
