/** What each release stored still opens. tests/samples/make.spec.ts says what a sample holds. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Dowse, expect, ROOT, test } from "../support";
import { jsonLines } from "../support/command";
import { writeDatabase } from "./database";

const SAMPLES = join(ROOT, "tests/samples");
/** Only the summary of `round_cents` speaks of this. */
const BY_SUMMARY = "trim money to whole pennies";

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
const later = readdirSync(SAMPLES).filter((name) => /^format-\d+$/.test(name));
for (const format of new Set(["format-1", ...later])) {
  test(`the sample of ${format} opens`, async ({ page, site, scratch }) => {
    const json = (name: string) => JSON.parse(readFileSync(join(SAMPLES, format, name), "utf8"));
    const exported = join(SAMPLES, format, "shop.dowse");
    const dowse = new Dowse(page, site.url);

    await test.step("IndexedDB, with its conversation and settings", async () => {
      await page.goto(`${site.url}icon.svg`);
      await writeDatabase(page, json("indexeddb.json"));
      await page.evaluate(
        (all) => void Object.assign(localStorage, all),
        json("local-storage.json"),
      );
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
      await dowse.index(exported);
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
