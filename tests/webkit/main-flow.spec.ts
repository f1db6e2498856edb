import { strToU8, zipSync } from "fflate";
import { BOOKSHOP, CHECKOUT, OUTBOX, PRICING } from "../browser/page/bookshop";
import { expect, test } from "../browser/support";
import { KEYS, WebKit } from "./webkit";

const ZIP = zipSync(
  Object.fromEntries(
    Object.entries(BOOKSHOP).map(([path, text]) => [`bookshop/${path}`, strToU8(text)]),
  ),
);

test.use({ wholeSite: true });

test("WebKit indexes a zip, searches and reads it, and does so again offline", ({
  site,
  scratch,
}) =>
  WebKit.run(scratch, async (browser) => {
    const attribute = (testId: string, name: string) =>
      expect.poll(() =>
        browser.evaluate(
          (selector, name) => document.querySelector(selector)?.getAttribute(name),
          `[data-testid=${testId}]`,
          name,
        ),
      );
    /** Also within the viewer's shadow root. */
    const text = (selector: string) =>
      expect.poll(() =>
        browser.evaluate((selector) => {
          const code = document.querySelector(".viewer")?.shadowRoot;
          const found = document.querySelector(selector) ?? code?.querySelector(selector);
          return found?.textContent ?? "";
        }, selector),
      );
    const search = async (query: string) => {
      await browser.click("textarea");
      await browser.evaluate(() => document.querySelector("textarea")!.select());
      await browser.type(query);
    };
    const watchForErrors = () =>
      browser.evaluate(() => {
        const note = (error: unknown) => (sessionStorage.errors = `${error}`);
        addEventListener("error", (event) => note(event.message));
        addEventListener("unhandledrejection", (event) => note(event.reason));
      });

    await browser.visit(site.url);
    await watchForErrors();
    await text("main").toContain("Choose files");
    // WebDriver can neither drag from the desktop nor work a file picker, so this stands in for one.
    await browser.evaluate((bytes) => {
      HTMLInputElement.prototype.click = function () {
        const chosen = new DataTransfer();
        chosen.items.add(new File([Uint8Array.from(bytes)], "bookshop.zip"));
        this.files = chosen.files;
        this.dispatchEvent(new Event("change"));
      };
      const buttons = [...document.querySelectorAll("button")];
      buttons.find((button) => button.textContent.includes("Choose files"))!.click();
    }, Array.from(ZIP));
    await attribute("index-status", "data-ready").toBe("semantic");
    await text("main").toContain("add_tax");

    await search("money back for a returned book");
    await attribute("hit", "data-path").toBe(PRICING);

    await search('"add_tax"');
    await text(".results-summary").toBe("Exact text: 3 matches in 1 file");
    await browser.click(".snippet-line");
    await text(".marked-line .found").toBe("add_tax");
    await browser.type(KEYS.down);
    await text(".marked-line").toContain("return add_tax(subtotal)");

    await search(`send the receipt${KEYS.enter}`);
    await attribute("viewer", "data-path").toBe(CHECKOUT);
    await text(".marked-line .tok-keyword").toBe("def");
    await text("[aria-label=Callers]").toContain("main");
    await browser.click("[aria-label=Callers] a");
    await attribute("viewer", "data-path").toBe("shop/main.py");
    await browser.back();
    await attribute("viewer", "data-path").toBe(CHECKOUT);

    await text("footer").toContain("Ready offline");
    await site.stop();
    await browser.reload();
    await watchForErrors();
    await attribute("viewer", "data-path").toBe(CHECKOUT);
    await search("write an email to a client");
    await attribute("hit", "data-path").toBe(OUTBOX);
    await text("[aria-label='Search results']").not.toContain("keywords");
    expect(await browser.evaluate(() => sessionStorage.getItem("errors"))).toBeNull();
  }));
