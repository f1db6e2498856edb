/** Takes the pictures in docs/images, from the checkout of WriteFreely in `DOWSE_GUIDE_PROJECT`. */
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, ROOT, test } from "../browser/support";

function projectFolder(): string {
  const folder = process.env.DOWSE_GUIDE_PROJECT;
  if (!folder) throw new Error("Set DOWSE_GUIDE_PROJECT to a checkout of WriteFreely.");
  return resolve(folder);
}

/** The fragment that opens the first line of `path` that holds `text`. */
function placeOf(path: string, text: string): string {
  const lines = readFileSync(join(projectFolder(), path), "utf8").split("\n");
  const at = lines.findIndex((line) => line.includes(text));
  expect(at, `${path} should hold ${text}`).toBeGreaterThanOrEqual(0);
  return `#file=${path}&lines=${at + 1}`;
}

test.use({ wholeSite: true });

test("the guide's pictures", async ({ dowse: { page }, dowse }) => {
  async function take(name: string, colorScheme: "light" | "dark" = "light") {
    await page.emulateMedia({ colorScheme });
    await page.mouse.move(0, 0);
    await expect(page.locator(".loading, [aria-busy=true]")).toHaveCount(0);
    await page.waitForLoadState("networkidle");
    await page.screenshot({ path: join(ROOT, "docs/images", `${name}.png`) });
  }

  const field = placeOf("updates.go", "\tlatestVersion ");
  await dowse.index(projectFolder());
  await expect(page.getByText("Ready offline")).toBeVisible();
  await expect(page.locator(".diagram-box").first()).toBeAttached();
  await take("overview");

  await page.getByText(/^Table of \d+ routes$/).click();
  await page.getByLabel("Filter the routes").fill("POST /api/collections/blog/posts");
  await expect(page.getByText(/routes? match/)).toBeVisible();
  await page.getByRole("link", { name: "/api/collections/{alias}/posts", exact: true }).click();
  await expect(page.locator(".stage .tok-string").first()).toBeVisible();
  await take("calls", "dark");

  await dowse.visit(field);
  await expect(page.getByRole("region", { name: "Writes" })).toBeVisible();
  await expect(page.locator(".cm-line .tok-keyword").first()).toBeVisible();
  await take("references");

  await dowse.expectFirstHit("where are passwords checked at login", "account.go");
  await expect(page.locator("[data-lit-path]").first()).toBeVisible();
  await expect(page.locator(".snippet .tok-keyword").first()).toBeVisible();
  await take("search", "dark");
});
