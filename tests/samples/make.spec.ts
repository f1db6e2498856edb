/** Makes the sample of this build's stored format. Every later release must open it. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { askProvider } from "../browser/engine/chat";
import { manifestOf, readDatabase } from "../browser/engine/database";
import { exportTo, generated, SMALL } from "../browser/engine/projects";
import { expect, test, writeFiles } from "../browser/support";

const PROJECT = {
  ...SMALL,
  // Enough vectors for a graph of them.
  ...generated(16),
  "till/drawer.rs": `pub struct Drawer(u32);

impl Drawer {
    /// Puts coins in.
    pub fn deposit(&mut self, cents: u32) {
        self.0 += cents;
    }
}

fn open_till(drawer: &mut Drawer) {
    drawer.deposit(500);
}
`,
  "src/label.gleam": `pub type Size {\n  Small\n  Large\n}\n\npub fn width(size: Size) {\n  case size {\n    Small -> 40\n    Large -> 90\n  }\n}\n`,
  "Stock.cs": `class Stock\n{\n    /// <summary>Counts the shelves.</summary>\n    public int Shelves() => 12;\n}\n`,
  ".dowse.json": `{ "chunk_mode": "full" }\n`,
  ".env": "A=1\n",
};

test("make the sample", async ({ dowse, provider, folder }) => {
  await dowse.index(folder("shop", PROJECT));
  await dowse.settle(() =>
    dowse.engine(async (engine) => {
      const { requests } = await engine.query.unsummarised({ top: 100, except: [] });
      const { key } = requests.find(({ text }) => text.includes("def round_cents"))!;
      await engine.addSummaries(engine.project.value!.id, [
        { key, summary: "Trims money to whole pennies." },
      ]);
    }),
  );
  provider.reply(
    { calls: [{ name: "search_semantic_codebase", input: { query: "round_cents" } }] },
    { text: "It rounds each price first (billing/invoice.py:3)." },
  );
  await askProvider(dowse, provider, "How is the total computed?");
  await expect(dowse.page.getByTestId("turn")).toHaveAttribute("data-state", "done");

  const graph = async () => {
    const [manifest] = (await readDatabase(dowse.page)).stores.manifests;
    return manifestOf(manifest).derived.some(({ kind }) => kind === "neighbours");
  };
  await expect.poll(graph).toBeTruthy();
  await dowse.idle();
  const database = await readDatabase(dowse.page);
  const version = Buffer.from(database.stores.manifests[0].base64!, "base64").readUInt32LE(8);
  const sample = join(import.meta.dirname, `format-${version}`);
  const isThere = existsSync(join(sample, "shop.dowse"));
  expect(isThere, `${sample} is there; a released sample never changes`).toBe(false);
  const json = (value: unknown) => `${JSON.stringify(value, null, 1)}\n`;
  writeFiles(sample, {
    "indexeddb.json": json(database),
    "local-storage.json": json(await dowse.page.evaluate(() => ({ ...localStorage }))),
  });
  await exportTo(dowse, join(sample, "shop.dowse"));
});
