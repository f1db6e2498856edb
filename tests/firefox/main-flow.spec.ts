/** Playwright drives only its own patched Firefox, so Puppeteer drives the released one here. */
import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { launch } from "puppeteer-core";
import { BOOKSHOP, CHECKOUT, OUTBOX, PRICING } from "../browser/page/bookshop";
import { expect, test } from "../browser/support";

function findFirefox(): string {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "firefox"));
  const found = process.env.DOWSE_FIREFOX ?? onPath.find(existsSync);
  if (!found) throw new Error("Firefox is not on the PATH. Install it, or set DOWSE_FIREFOX.");
  return found;
}

test("Firefox indexes a zip, searches and reads it, and does so again offline", async ({
  site,
  scratch,
}) => {
  const zip = join(scratch, "bookshop.zip");
  const entries = Object.entries(BOOKSHOP).map(([path, text]) => [
    `bookshop/${path}`,
    strToU8(text),
  ]);
  writeFileSync(zip, zipSync(Object.fromEntries(entries)));

  const browser = await launch({ browser: "firefox", executablePath: findFirefox() });
  try {
    const page = await browser.newPage();
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(String(error)));
    const attribute = (testId: string, name: string) =>
      expect.poll(() =>
        page.evaluate(
          (selector, name) => document.querySelector(selector)?.getAttribute(name),
          `[data-testid=${testId}]`,
          name,
        ),
      );
    const text = (selector: string) =>
      expect.poll(
        async () => (await page.$(selector))?.evaluate((element) => element.textContent) ?? "",
      );
    const search = async (query: string) => {
      await page.focus("textarea");
      await page.$eval("textarea", (box) => box.select());
      await page.keyboard.type(query);
    };

    await page.setViewport({ width: 1440, height: 900 });
    await page.goto(site.url);
    const choosing = page.waitForFileChooser();
    await page.locator("button::-p-text(Choose files)").click();
    await (await choosing).accept([zip]);
    await attribute("index-status", "data-ready").toBe("semantic");
    await text("[aria-label='Most central']").toContain("add_tax");

    await search("money back for a returned book");
    await attribute("hit", "data-path").toBe(PRICING);
    await search("send the receipt");
    await attribute("hit", "data-path").toBe(CHECKOUT);
    await page.keyboard.press("Enter");
    await text(".viewer >>> .marked-line .tok-keyword").toBe("def");
    await text("[aria-label=Callers]").toContain("main");

    await text("footer").toContain("Ready offline");
    await site.stop();
    await page.reload();
    await attribute("viewer", "data-path").toBe(CHECKOUT);
    await search("write an email to a client");
    await attribute("hit", "data-path").toBe(OUTBOX);
    await text("[aria-label='Search results']").not.toContain("keywords");
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
