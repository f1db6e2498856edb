/** The code that is measured, as `cargo xtask bench` names it, and what the command says of it. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND } from "../../tests/browser/support/command";

function setting(name: string): string {
  const value = process.env[`DOWSE_BENCH_${name}`];
  if (!value) throw new Error("Run the benchmarks through `cargo xtask bench`.");
  return value;
}

export const CORPUS = setting("CORPUS");
/** One project, for the rows that would take too long on the whole corpus. */
export const PROJECT = setting("PROJECT");
/** For what should not grow with the project. */
export const LARGE = setting("LARGE");
/** Kept between runs. */
export const WORK = setting("WORK");

/** Where the module of `../probe` was built. */
export const PROBE = setting("PROBE");

export const QUERIES = readFileSync(join(import.meta.dirname, "../queries.txt"), "utf8")
  .trim()
  .split("\n");

export function dowse(folder: string, ...words: string[]): string {
  if (!existsSync(folder)) throw new Error(`${folder} does not exist.`);
  return execFileSync(COMMAND, ["-C", folder, ...words], {
    env: { ...process.env, DOWSE_HOME: join(WORK, "home") },
    encoding: "utf8",
    maxBuffer: Infinity,
  });
}

function jsonLines<T>(folder: string, ...words: string[]): T[] {
  const lines = dowse(folder, ...words, "--json").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

export function indexedFiles(folder: string) {
  const files = jsonLines<{ path: string; status: string; language: string }>(folder, "files");
  return files.filter(({ status }) => status === "indexed");
}

export function chunks(folder: string) {
  return jsonLines<{ kind: string; card: string; text: string }>(folder, "chunks", "--mode", "full");
}

/** A random sample, the same in every run. */
export function sample<T>(items: T[], count: number): T[] {
  const keyed = items.map((item, at) => ({
    item,
    key: createHash("sha256").update(String(at)).digest().readUInt32LE(),
  }));
  return keyed.sort((a, b) => a.key - b.key).slice(0, count).map(({ item }) => item);
}
