/** Projects to index, and what to compare of their indexes. */
import { readFileSync, writeFileSync } from "node:fs";
import type { Dowse, Files, Site } from "../support";

export const SMALL: Files = {
  "billing/invoice.py": `def total_price(items):
    """Add up what the customer owes."""
    return sum(round_cents(item.price) for item in items)


def round_cents(amount):
    return round(amount, 2)
`,
  "web/session.ts": `/** Signs the user out and forgets the cookie. */
export function endSession(id: string): void {
  console.log(id);
}
`,
  "README.md": "# Shop\n\nA small shop.\n",
};

const VERBS = ["load", "save", "check", "merge", "render", "send", "count", "sort"];
const NOUNS = ["order", "parcel", "coupon", "ledger", "basket", "receipt", "route", "stock"];

/** Modules that call one another. Version 2 edits, renames, deletes and adds some of them. */
export function generated(modules: number, version: 1 | 2 = 1): Files {
  const files: Files = {};
  const noun = (number: number) => `${NOUNS[number % NOUNS.length]}_${number}`;
  for (let number = 0; number < modules + (version - 1) * 2; number++) {
    const change = version === 2 && number > 0 ? ["edit", "rename", "delete"][number % 4] : null;
    if (change === "delete") continue;
    const functions = VERBS.map(
      (verb) => `def ${verb}_${noun(number)}(item):
    """${verb} the ${noun(number)}${change === "edit" ? " of a returning customer" : ""}."""
    return ${number === 0 ? "item" : `${verb}_${noun(0)}(item)`}
`,
    );
    const imports = number === 0 ? "" : `from shop.${noun(0)} import *\n\n\n`;
    files[`${change === "rename" ? "moved" : "shop"}/${noun(number)}.py`] =
      imports + functions.join("\n\n");
  }
  return files;
}

/** The open index's files, chunks and calls, and every chunk's exact similarity to two queries. */
export function contents(dowse: Dowse) {
  return dowse.engine(async ({ query }) => {
    const files = await query.files();
    const indexed = files.filter(({ status }) => status === "indexed");
    const views = await Promise.all(indexed.map(({ path }) => query.file(path)));
    const symbols = views.flatMap(({ outline }) => outline.map(({ symbol }) => symbol));
    const calls = await Promise.all(
      symbols.map(({ path, line }) => query.callees(`${path}:${line}`)),
    );
    const ranks = [];
    for (const text of ["store a customer's purchase", "deliver the package"]) {
      const { hits } = await query.search({ query: text, using: "vector", top: 10_000 });
      ranks.push(hits.map(({ path, start_line, score }) => `${path}:${start_line} ${score}`));
    }
    return { files, views, calls, ranks };
  });
}

export function indexedPaths(dowse: Dowse): Promise<string[]> {
  return dowse.engine(async ({ query }) =>
    (await query.files()).filter(({ status }) => status === "indexed").map(({ path }) => path),
  );
}

/** Spares a test that is not about vectors the model. Work then ends with the keyword stage. */
export function withoutModel(site: Site): () => void {
  return site.intercept(/downloads\/(model|embedder)/, (response) => response.writeHead(404).end());
}

/** Drops, and waits until the work has ended. For use `withoutModel`. */
export async function indexKeywords(dowse: Dowse, ...paths: string[]): Promise<void> {
  await dowse.settle(() => dowse.drop(...paths));
  await dowse.ready("keyword");
}

/** Runs `prelude` before a worker's own script. The service worker would refuse that script. */
export function patchWorker(site: Site, worker: "engine" | "pool", prelude: () => void): void {
  site.intercept(/service-worker\.js/, (response) => response.writeHead(404).end());
  site.intercept(new RegExp(`${worker}\\.worker-.*\\.js`), (response, file) =>
    response.end(`(${prelude})();\n${readFileSync(file, "utf8")}`),
  );
}

export async function exportTo(dowse: Dowse, path: string): Promise<string> {
  const base64 = await dowse.engine(async (engine) => {
    const file = await engine.exportProject(engine.project.value!.id);
    return btoa(
      Array.from(new Uint8Array(await file!.arrayBuffer()), (byte) =>
        String.fromCharCode(byte),
      ).join(""),
    );
  });
  writeFileSync(path, base64, "base64");
  return path;
}
