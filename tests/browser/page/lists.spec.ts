/** Results that are longer than a page, and what stays put while they change. */
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { withoutModel } from "../engine/projects";
import { button, clipboard, expect, expectReading, test } from "./support";

const times = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at + 1)).join("");
const step = (name: string) => `def ${name}():\n    return ledger.post("${name}")\n\n\n`;

const STEPS = times(60, (number) => step(`step_${number}`));
const FILES: Record<string, string> = {
  "app/a_audit.py": `def audit():\n${times(20, (number) => `    ledger.check(${number})\n`)}`,
  "app/b_long.py": `def banner():\n    return "${"wide ".repeat(120)}" + ledger.name\n`,
  "app/steps.py": STEPS,
  "app/totals.py": "def totals():\n    return\tLedger.sum(subledger)\n",
  "web/ledger.ts": "export function show() {\n  return ledger.rows;\n}\n",
};

/** What `grep -rn` prints. */
function grep(pattern: RegExp): string[] {
  return Object.entries(FILES).flatMap(([path, text]) =>
    text.split("\n").flatMap((line, at) => (pattern.test(line) ? `${path}:${at + 1}:${line}` : [])),
  );
}

const topOf = async (element: Locator) => Math.round((await element.boundingBox())!.y);
const leftOf = async (element: Locator) => Math.round((await element.boundingBox())!.x);

test.use({
  viewport: { width: 1440, height: 900 },
  permissions: ["clipboard-read", "clipboard-write"],
});

test("every matching line is counted, reached and copied, and lists keep their place", async ({
  dowse,
  folder,
  site,
}) => {
  const { page } = dowse;
  const box = page.getByTestId("search-input");
  const results = page.getByRole("region", { name: "Search results" });
  const summary = results.getByRole("heading");
  const hits = page.getByTestId("hit");
  const viewer = page.getByTestId("viewer");
  withoutModel(site);
  const path = folder("books", FILES);
  await dowse.drop(path);
  await dowse.ready("keyword");

  await test.step("counts, chips and the copy are of the whole result", async () => {
    await box.fill("lang:python kind:function");
    await expect(summary).toHaveText("63 hits in 4 files");
    await box.fill('"ledger"');
    await expect(summary).toHaveText("Exact text: 83 matches in 5 files");
    await expect(hits).toHaveCount(25);
    await button(page, "Copy lines").click();
    await expect.poll(() => clipboard(page)).toBe(`${grep(/ledger/).join("\n")}\n`);
    await expect(button(page, "Add filter path:/web/")).toHaveText(/ path:\/web\/1$/);
    await button(page, "Add filter path:/web/").click();
    await expect(summary).toHaveText("Exact text: 1 match in 1 file");
  });

  await test.step("the switches for case and whole words", async () => {
    await box.fill('"ledger" path:totals');
    await expect(hits.locator("mark")).toHaveText(["ledger"]);
    // A tab before the mark leaves the line in its order.
    expect(await leftOf(hits.getByText("return", { exact: true }))).toBe(
      await leftOf(hits.locator(".snippet .cut-start")),
    );
    await button(page, "Match case").click();
    await expect(hits.locator("mark")).toHaveText(["Ledger", "ledger"]);
    await button(page, "Match whole words").click();
    await expect(hits.locator("mark")).toHaveText(["Ledger"]);
    await expect(box).toHaveValue('"ledger"iw path:totals');
  });

  await test.step("after a click, the arrows show each line, folded or on the next page", async () => {
    await box.fill('"ledger"');
    await results.getByText("check(12)").click();
    await expectReading(page, "app/a_audit.py", "check(12)");
    await expect(viewer.locator(".found")).toHaveCount(20);
    await expect(button(results, "Show 8 more lines")).toBeVisible();
    await page.keyboard.press("ArrowDown");
    await expectReading(page, "app/a_audit.py", "check(13)");

    await results.getByText("check(20)").click();
    await page.keyboard.press("ArrowDown");
    await expect(viewer).toHaveAttribute("data-path", "app/b_long.py");
    await expect(viewer.locator(".found")).toBeInViewport({ ratio: 1 });
    await expect(hits.nth(1).locator("mark")).toBeInViewport({ ratio: 0.9 });

    await hits.last().getByRole("link").click();
    await expectReading(page, "app/steps.py", '"step_23"');
    await page.keyboard.press("ArrowDown");
    await expectReading(page, "app/steps.py", '"step_24"');
    await expect(hits.nth(25).getByRole("link")).toBeFocused();
    await button(page, "Show more").click();
    await expect(results.locator(".snippet-line")).toHaveCount(83);
    await expect(button(page, "Show more")).toHaveCount(0);
  });

  const hit = hits.filter({ hasText: "step_50" });
  await test.step("a hit at the bottom edge opens, and does not move", async () => {
    await button(page, "Close the file").click();
    await hit.getByRole("link").evaluate((link) => link.scrollIntoView({ block: "end" }));
    const top = await topOf(hit);
    await hit.getByRole("link").click({ delay: 50 });
    await expectReading(page, "app/steps.py", '"step_50"');
    expect(await topOf(hit)).toBe(top);

    // Playwright's own click would scroll first.
    await button(hit, "More like this").dispatchEvent("click");
    await expect(summary).toContainText("Similar code");
    await page.goBack();
    await expect(summary).toContainText("Exact text");
    await expect.poll(() => topOf(hit)).toBe(top);
    await expect(hit).toHaveAttribute("aria-current", "true");
  });

  await test.step("the reader stays with its text through an edit, a rename and Back", async () => {
    const line = viewer.locator(".cm-line", { hasText: '"step_50"' });
    await expectReading(page, "app/steps.py", '"step_50"');
    const revealed = await topOf(line);
    await viewer.locator(".cm-scroller").evaluate((code) => code.scrollBy(0, -200));
    const expectInPlace = () => expect.poll(async () => (await topOf(line)) - revealed).toBe(200);
    await expectInPlace();

    await dowse.until(({ folderAccess }) => folderAccess.value === "live");
    const caller = "def replay():\n    return step_50()\n";
    folder("books", { "app/steps.py": step("opening") + STEPS + caller });
    await expect(summary).toHaveText("Exact text: 84 matches in 5 files");
    await expect(page.getByRole("region", { name: "Callers" })).toContainText("replay");
    await expectReading(page, "app/steps.py", '"step_50"');
    await expect(hit).toHaveAttribute("aria-current", "true");
    await expectInPlace();

    renameSync(join(path, "app/steps.py"), join(path, "app/stages.py"));
    await expectReading(page, "app/stages.py", '"step_50"');
    await expect(hit).toHaveAttribute("data-path", "app/stages.py");
    await expectInPlace();

    await page.getByRole("region", { name: "Callers" }).getByRole("link").click();
    await expectReading(page, "app/stages.py", "return step_50()");
    await page.goBack();
    await expectReading(page, "app/stages.py", '"step_50"');
    // Back returns to a line's top.
    await expect.poll(async () => Math.abs((await topOf(line)) - revealed - 200)).toBeLessThan(20);
  });

  await test.step("a deleted file is gone from reader and list, and a reload keeps the list", async () => {
    await hits.filter({ hasText: "totals" }).getByRole("link").click();
    await expectReading(page, "app/totals.py", "subledger");
    rmSync(join(path, "app/totals.py"));
    await expect(page.getByText("This file cannot be shown")).toBeVisible();
    await expect(summary).toHaveText("Exact text: 83 matches in 4 files");

    await hit.getByRole("link").click();
    await expectReading(page, "app/stages.py", '"step_50"');
    const top = await topOf(hit);
    await dowse.reload();
    await expect.poll(() => topOf(hit)).toBe(top);
  });
});
