/** What each release stored still opens. tests/samples/make.spec.ts says what a sample holds. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Dowse, expect, ROOT, test } from "../support";
import { jsonLines } from "../support/command";
import { type Dump, readDatabase, writeDatabase } from "./database";
import { withoutModel } from "./projects";

test.use({ wholeSite: true });

const SAMPLES = join(ROOT, "tests/samples");
/** Only the summary of `round_cents` speaks of this. */
const BY_SUMMARY = "trim money to whole pennies";

function json<T>(format: string, name: string): T {
  return JSON.parse(readFileSync(join(SAMPLES, format, name), "utf8"));
}

/** Leaves the page's storage as the release of that format did. */
async function restore(dowse: Dowse, format: string): Promise<Dump> {
  const database = json<Dump>(format, "indexeddb.json");
  await dowse.page.goto(`${dowse.url}icon.svg`);
  await writeDatabase(dowse.page, database);
  const settings = json<object>(format, "local-storage.json");
  await dowse.page.evaluate((all) => void Object.assign(localStorage, all), settings);
  return database;
}

async function expectWhole(dowse: Dowse): Promise<void> {
  // Where parsing has changed since, some cards are new.
  await dowse.ready("semantic");
  const found = await dowse.engine(
    async ({ query, status }, text) => ({
      status: status.value,
      skipped: (await query.files()).filter(({ status }) => status === "skipped"),
      source: (await query.file("till/drawer.rs")).text,
      calls: (await query.callers("Drawer.deposit")).calls,
      hit: (await query.search({ query: text, using: "vector" })).hits[0],
    }),
    BY_SUMMARY,
  );
  expect(found).toMatchObject({
    status: { ready: "semantic", mode: "full", damage: [] },
    skipped: [{ path: ".env" }],
    source: expect.stringContaining("/// Puts coins in."),
    calls: [expect.anything()],
    hit: { name: "round_cents" },
  });
  await dowse.expectFirstHit("Shelves", "Stock.cs");
  expect(await dowse.problems()).toEqual([]);
}

// A checkout without its first sample must fail, not pass by running nothing.
const later = readdirSync(SAMPLES).filter((name) => existsSync(join(SAMPLES, name, "shop.dowse")));
for (const format of new Set(["format-1", ...later])) {
  test(`the sample of ${format} opens`, async ({ page, site, scratch }) => {
    const exported = join(SAMPLES, format, "shop.dowse");
    const dowse = new Dowse(page, site.url);

    await test.step("IndexedDB, with its conversation and settings", async () => {
      await restore(dowse, format);
      await dowse.visit();
      await expectWhole(dowse);

      await page.getByTestId("open-chat").click();
      await page.getByRole("button", { name: "Conversations", exact: true }).click();
      await page.getByRole("button", { name: /^How is the total computed/ }).click();
      await expect(page.getByTestId("answer").getByRole("link")).toHaveText("billing/invoice.py:3");
      await page.getByTestId("open-settings").click();
      await expect(page.getByTestId("model")).toHaveValue("deepseek-v4-stand-in");
      await page.keyboard.press("Escape");
    });

    await test.step("the exported file, in the page", async () => {
      await dowse.importBeside(exported);
      expect(await dowse.engine(({ projects }) => projects.value.length)).toBe(2);
      await expectWhole(dowse);
    });

    await test.step("the exported file, in the command", async () => {
      const words = ["--index", exported, "search", BY_SUMMARY, "--using", "vector", "--top", "1"];
      expect(await jsonLines(scratch, ...words)).toMatchObject([
        { hits: [{ name: "round_cents" }] },
      ]);
    });
  });
}

test("an older index stays as it is until its rebuild is whole, and keeps its vectors", async ({
  page,
  site,
}) => {
  const dowse = new Dowse(page, site.url);
  withoutModel(site);
  const before = await restore(dowse, "format-1");

  const mend = site.intercept(/parser-managed.*wasm/, (response) => response.writeHead(404).end());
  await dowse.visit();
  await dowse.expectProblem(/parser-managed/);
  expect(await dowse.engine(({ ready }) => ready.value)).toBe("none");
  expect(await readDatabase(page)).toEqual(before);

  mend();
  await dowse.reload();
  await dowse.ready("keyword");
  const { stores } = await readDatabase(page);
  const { embedded, texts } = (await dowse.engine(({ status }) => status.value))!;
  expect(embedded).toBeGreaterThan(0.9 * texts);
  expect(stores.records).toEqual(before.stores.records);
  await dowse.expectFirstHit("Shelves", "Stock.cs");
});
