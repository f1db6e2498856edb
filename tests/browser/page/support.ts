import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BrowserContext, Locator, Page } from "@playwright/test";
import { test as base, Dowse, expect, Site, writeFiles } from "../support";
import { BOOKSHOP } from "./bookshop";

export { expect };

interface Indexed {
  context: BrowserContext;
  url: string;
}

/** `shop` is a new tab on the bookshop, which is indexed once for all tests that only read it. */
export const test = base.extend<{ shop: Dowse }, { indexedShop: Indexed }>({
  indexedShop: [
    async ({ browser }, use) => {
      const scratch = mkdtempSync(join(tmpdir(), "dowse-test-"));
      const site = await new Site().start();
      const context = await browser.newContext({
        viewport: { width: 1440, height: 900 },
        permissions: ["clipboard-read", "clipboard-write"],
      });
      const first = await new Dowse(await context.newPage(), site.url).visit();
      await first.index(writeFiles(join(scratch, "bookshop"), BOOKSHOP));
      await first.page.close();
      await use({ context, url: site.url });
      await context.close();
      await site.stop();
      rmSync(scratch, { recursive: true });
    },
    { scope: "worker" },
  ],
  shop: async ({ indexedShop: { context, url } }, use) => {
    const page = await context.newPage();
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) errors.push(message.text());
    });
    await use(await new Dowse(page, url).visit());
    await page.evaluate(() => localStorage.clear());
    await page.close();
    expect(errors).toEqual([]);
  },
});

export function button(within: Page | Locator, name: string | RegExp): Locator {
  return within.getByRole("button", { name, exact: true });
}

/** Waits until the viewer shows `path`, with a line that holds `text` marked and in sight. */
export async function expectReading(page: Page, path: string, text: string): Promise<void> {
  const viewer = page.getByTestId("viewer");
  await expect(viewer).toHaveAttribute("data-path", path);
  await expect(viewer.locator(".marked-line", { hasText: text })).toBeInViewport();
}

export async function expectHits(page: Page, names: string[]): Promise<void> {
  const links = page.getByTestId("hit").getByRole("link");
  await expect(links).toHaveText(names.map((name) => new RegExp(`^${name} in `)));
}

export function clipboard(page: Page): Promise<string> {
  return page.evaluate(() => navigator.clipboard.readText());
}
