/** Takes the pictures in docs/images, from the prebuilt index of Dowse's own source. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, ROOT, test } from "../browser/support";

const ROUTER = "www/src/place/router.ts";
const FRAGMENT = "www/src/place/fragment.ts";

function find(path: string, text: string): { line: number; text: string } {
  const lines = readFileSync(join(ROOT, path), "utf8").split("\n");
  const at = lines.findIndex((line) => line.includes(text));
  expect(at, `${path} no longer has ${text}`).toBeGreaterThanOrEqual(0);
  return { line: at + 1, text: lines[at] };
}

test("the guide's pictures", async ({ dowse: { page }, dowse }) => {
  const box = page.getByTestId("search-input");
  async function take(name: string, colorScheme: "light" | "dark" = "light") {
    await page.emulateMedia({ colorScheme });
    await page.mouse.move(0, 0);
    await expect(page.locator(".loading, [aria-busy=true]")).toHaveCount(0);
    await page.waitForLoadState("networkidle");
    await page.screenshot({ path: join(ROOT, "docs/images", `${name}.png`) });
  }

  await page.getByRole("button", { name: "Try it on Dowse's own source" }).click();
  await expect(page.getByText("Ready offline")).toBeVisible();
  await expect(page.locator(".diagram-box").first()).toBeAttached();
  await take("overview");

  await box.fill("hide passwords and API keys");
  await expect(page.locator("[data-lit-path]").first()).toBeVisible();
  await expect(page.locator(".snippet .tok-keyword").first()).toBeVisible();
  await take("search", "dark");

  await dowse.visit(`#file=${ROUTER}&lines=${find(ROUTER, "export function go(").line}`);
  await expect(
    page.getByRole("region", { name: "Callers" }).getByRole("link").first(),
  ).toBeVisible();
  await expect(page.locator(".cm-line .tok-keyword").first()).toBeVisible();
  await take("callers");

  const { line, text } = find(FRAGMENT, "return start === end");
  const hunk = `@@ -${line} +${line} @@\n-${text}\n+${text.replace("===", ">=")}\n`;
  await box.fill(`--- a/${FRAGMENT}\n+++ b/${FRAGMENT}\n${hunk}`);
  await box.press("Enter");
  await expect(page.getByTestId("viewer")).toHaveAttribute("data-path", FRAGMENT);
  await take("diff", "dark");
});
