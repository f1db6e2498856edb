/** What is downloaded, and what is stored. None of this depends on the machine's speed. */
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { DIST } from "../../tests/browser/support";
import { scenario } from "../support";
import { dowse, PROJECT } from "../support/corpus";
import { megabytes, note, report, sum } from "../support/report";

const gzipped = (path: string) =>
  gzipSync(readFileSync(join(DIST, path.replace(/\/$/, "/index.html"))), { level: 9 }).length;

scenario.describe(() => {
  // It would fetch the whole site in the background.
  scenario.use({ serviceWorkers: "block" });

  scenario("downloads", async ({ dowse, site, folder }) => {
    const loaded = [...new Set(site.requests)].filter((path) => path !== "/favicon.ico");
    const isWasm = (path: string) => path.endsWith(".wasm");
    const page = loaded.filter((path) => !path.startsWith("/downloads/"));
    const figures = `${page.length} files, with fonts and the engine worker's script`;
    report("Page, gzipped", figures, sum(page.map(gzipped)) / 1000, " KB", { atMost: 200 });

    const release = site.hold(/parser-.*\.wasm$/);
    const files = { "a.py": "def a():\n    pass\n", "b.ts": "export function b() {}\n" };
    const indexed = dowse.index(folder("project", files));
    // Parsing cannot end yet, so this returns only if the model does not wait for it.
    while (!site.requests.some((path) => path.endsWith(".onnx"))) await dowse.page.waitForTimeout(50);
    note("The model", "is fetched while parsing runs");
    release();
    await indexed;

    const modules = [...new Set(site.requests.filter(isWasm))];
    const name = (path: string) => basename(path).replace(/-\w+\.wasm$/, "");
    const parts = modules.map((path) => `${name(path)} ${megabytes(gzipped(path))}`).join(", ");
    const total = sum(modules.map(gzipped)) / 1e6;
    report("Wasm for Python and TypeScript, gzipped", parts, total, " MB", { atMost: 6 });
  });
});

scenario("storage", async ({ freshTab, scratch }) => {
  // The command stores the same vectors, and embeds whole bodies sooner.
  dowse(PROJECT, "index", "--force");
  for (const [mode, limit] of [["signature", 2], ["full", 3]] as const) {
    const file = join(scratch, `${mode}.dowse`);
    dowse(PROJECT, "export", file, "--mode", mode);
    const tab = await freshTab();
    await tab.drop(file);
    await tab.ready("semantic");
    await tab.idle();
    const [stored, source] = [await tab.stored(), (await tab.status()).source_bytes];
    const figures = `${megabytes(stored)} for ${megabytes(source)}`;
    const measure = `Stored index, ${basename(PROJECT)}, ${mode} mode`;
    report(measure, figures, stored / source, "x", { atMost: limit });
  }
});
