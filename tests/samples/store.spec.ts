/** Makes the sample of the command's store. Every later release must open it. */
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "@playwright/test";
import { ROOT, writeFiles } from "../browser/support";
import { jsonLines, runCommand } from "../browser/support/command";

const steps = Array.from(
  { length: 90 },
  (_, n) => `    amount = amount + surcharge_for_step(${n})`,
);
const notebook = {
  cells: [{ cell_type: "code", source: ["def forecast(sales):\n", "    return sum(sales)\n"] }],
};
const PROJECT = {
  "billing/invoice.py": `def round_cents(amount):
    """Rounds to two places."""
    return float(round(amount, 2))


def total_price(items):
    return round_cents(sum(items))
`,
  // Long enough to be split into parts.
  "billing/fees.py": `def fees(amount):\n${steps.join("\n")}\n`,
  "sales.ipynb": JSON.stringify(notebook, null, 1),
  "till.dump": `till:     file format elf64-x86-64


Disassembly of section .text:

0000000000401000 <open_till>:
  401000:\t55                   \tpush   %rbp
  401001:\tc3                   \tret
`,
  "noise.txt": "\0\0\0\u0001",
  ".dowse.json": `{ "chunk_mode": "full" }\n`,
  ".env": "A=1\n",
};

test("make the sample of the command's store", async () => {
  const [root, home] = [test.info().outputPath("shop"), test.info().outputPath("home")];
  writeFiles(root, PROJECT);
  writeFileSync(join(root, "wide.txt"), "\ufeffGrüße aus München\r\n", "utf16le");
  // Pyright's types are the notes.
  process.env.PATH = [join(ROOT, "node_modules/.bin"), process.env.PATH].join(delimiter);
  await runCommand(home, "-C", root, "index", "--lsp");

  const [{ store }] = await jsonLines<{ store: string }>(home, "-C", root, "status");
  const version = readFileSync(join(store, "manifest")).readUInt32LE(8);
  const sample = join(import.meta.dirname, `format-${version}`, "store");
  expect(existsSync(sample), `${sample} is there; a released sample never changes`).toBe(false);
  for (const name of ["manifest", "blobs"])
    cpSync(join(store, name), join(sample, name), { recursive: true });
});
