import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "./site";

/** `cargo xtask test` says where it has built the command. */
export const COMMAND = process.env.DOWSE_COMMAND ?? join(ROOT, "target/release/dowse");

/** Runs `dowse` with its store in `home`, and returns what it prints. */
export async function runCommand(home: string, ...words: string[]): Promise<string> {
  const options = { env: { ...process.env, DOWSE_HOME: home }, maxBuffer: 1 << 28 };
  return (await promisify(execFile)(COMMAND, words, options)).stdout;
}

export async function jsonLines<T>(home: string, ...words: string[]): Promise<T[]> {
  const lines = (await runCommand(home, ...words, "--json")).split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}
