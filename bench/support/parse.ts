import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CORPUS, indexedFiles, WORK } from "./corpus";
import type { Lab } from "./lab";
import { note, round, time } from "./report";

/** The time that tree-sitter alone takes, on one core, for the corpus's files that Dowse parses. */
export async function bareParse(lab: Lab): Promise<number> {
  const read = (path: string) => readFileSync(join(CORPUS, path), "utf8");
  const files = indexedFiles(CORPUS).map(({ language, path }) => [language, read(path)]);
  writeFileSync(join(WORK, "sources.json"), JSON.stringify(files));
  const probe = await lab.worker("probe");
  await probe("load");
  const { ms, parsed } = await probe<{ ms: number; parsed: number }>("parse", "/work/sources.json");
  note("Bare parse", `${time(ms)} for the ${round(parsed)} of ${round(files.length)} files with a grammar`);
  return ms;
}
