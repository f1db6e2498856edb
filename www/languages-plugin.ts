/** Makes modules of the languages' folders. `src/code/languages.d.ts` has their types. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import type { Plugin } from "vite";

const DATA = join(import.meta.dirname, "../crate/languages/data");

/** What the page needs of a `language.toml`. */
interface Language {
  folder: string;
  name?: string;
  title: string;
  aliases?: string[];
  endings?: string[];
  highlighter?: { module: string; export: string; options?: object } | { keywords: string };
}

const MODULES = new Map([
  ["virtual:languages/titles", titles],
  ["virtual:languages/highlighters", highlighters],
]);

export const languages: Plugin = {
  name: "languages",
  resolveId: (id) => (MODULES.has(id) ? `\0${id}` : null),
  load(id) {
    const write = MODULES.get(id.slice(1));
    if (!write) return null;
    const read = (folder: string) => {
      const path = join(DATA, folder, "language.toml");
      if (!existsSync(path)) return [];
      this.addWatchFile(path);
      return [{ folder, ...parse(readFileSync(path, "utf8")) } as Language];
    };
    return `export default ${write(readdirSync(DATA).sort().flatMap(read))};`;
  },
};

function titles(all: Language[]): string {
  return `new Map(${JSON.stringify(all.map(({ folder, title }) => [folder, title]))})`;
}

function highlighters(all: Language[]): string {
  const entries = all.flatMap(({ folder, name, aliases = [], endings = [], highlighter }) => {
    if (!highlighter) return [];
    const known = JSON.stringify({
      language: name ?? folder,
      names: [folder, ...aliases],
      endings,
    });
    if ("keywords" in highlighter) {
      return `{ ...${known}, keywords: ${JSON.stringify(highlighter.keywords.split(/\s+/))} }`;
    }
    // Spelled out, so that the bundler splits the module off and drops its other exports.
    const exported = `(await import(${JSON.stringify(highlighter.module)})).${highlighter.export}`;
    const options = JSON.stringify(highlighter.options);
    return `{ ...${known}, load: async () => ${exported}, options: ${options} }`;
  });
  return `[${entries.join(",\n")}]`;
}
