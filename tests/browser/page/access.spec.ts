import { expectAccessible } from "./axe";
import { CHECKOUT, PRICING } from "./bookshop";
import { button, expect, expectReading, test } from "./support";

test("axe finds nothing on the first visit", async ({ dowse: { page } }) => {
  await expectAccessible(page);
  await page.getByTestId("open-settings").click();
  await expect(page.getByTestId("provider")).toBeVisible();
  await expectAccessible(page);
});

test("axe finds nothing in a project", async ({ shop }) => {
  const { page } = shop;
  await expect(page.getByRole("region", { name: "Entry points" })).toBeVisible();
  await expectAccessible(page);
  await shop.expectFirstHit("total_price", PRICING);
  await expect(page.locator("[data-lit-path]").first()).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await page.getByTestId("open-chat").click();
  await expect(page.getByRole("region", { name: "Callers" })).toContainText("checkout");
  await expectAccessible(page);

  await button(page, "Call graph").click();
  await expect(page.getByRole("dialog").getByRole("link", { name: /^add_tax/ })).toBeVisible();
  await expectAccessible(page);
  await shop.visit("#view=skipped");
  await expect(page.getByText(".env", { exact: true })).toBeVisible();
  await expectAccessible(page);
  for (const open of [
    () => page.keyboard.press("ControlOrMeta+k"),
    () => button(page, "Keys and query syntax").click(),
    () => page.getByTestId("open-projects").click(),
  ]) {
    await open();
    await expect(page.getByRole("dialog")).toBeVisible();
    await expectAccessible(page);
    await page.keyboard.press("Escape");
  }
});

test("the keyboard does everything, and the focus is never lost", async ({ shop: { page } }) => {
  const { keyboard } = page;
  const box = page.getByTestId("search-input");
  await page.getByRole("tree").focus();
  await expect(page.getByRole("treeitem").first()).toHaveText("shop");
  for (const key of ["ArrowRight", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Enter"]) {
    await keyboard.press(key);
  }
  await expect(page.getByTestId("viewer")).toHaveAttribute("data-path", CHECKOUT);

  await keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keys and query syntax" })).toBeVisible();
  await keyboard.press("Escape");
  await expect(page.getByRole("tree")).toBeFocused();

  await keyboard.press("ControlOrMeta+k");
  await expect(page.getByRole("combobox")).toBeFocused();
  await keyboard.type("refund_am");
  await keyboard.press("Enter");
  await expectReading(page, PRICING, "def refund_amount");
  await expect(page.getByRole("textbox", { name: /^Source of/ })).toBeFocused();
  for (const key of ["ArrowDown", "ArrowDown", "End", ...Array(9).fill("ArrowLeft"), "Enter"]) {
    await keyboard.press(key);
  }
  await expectReading(page, PRICING, "def add_tax");

  // The link that has the focus goes away with the list that it is in.
  await page.getByRole("region", { name: "Callers" }).getByRole("link").first().press("Enter");
  await expect(page.getByRole("region", { name: "Outline and references" })).toBeFocused();

  await keyboard.press("/");
  await expect(box).toBeFocused();
  await keyboard.type("send the receipt");
  await keyboard.press("Enter");
  await expectReading(page, CHECKOUT, "def checkout");
  await keyboard.press("Escape");
  await expect(page.getByTestId("viewer")).toHaveCount(0);
  await keyboard.press("Escape");
  await expect(box).toHaveValue("");
  await expect(box).toBeFocused();
});

test("the chosen theme outlasts a reload", async ({ shop }) => {
  const body = shop.page.locator("body");
  const light = await body.evaluate((element) => getComputedStyle(element).backgroundColor);
  await button(shop.page, "Switch theme").click();
  await shop.reload();
  await expect(body).not.toHaveCSS("background-color", light);
  await expect(body).toHaveCSS("color-scheme", "dark");
});

test("a phone shows one pane at a time, and nothing sticks out", async ({ shop }) => {
  const { page } = shop;
  const expectFit = async () => {
    const outside = await page
      .locator("header *, footer *, .pane, .pane-bar > *")
      .evaluateAll((all) =>
        all
          .filter((element) => element.getBoundingClientRect().right > innerWidth)
          .map((element) => element.outerHTML),
      );
    expect(outside).toEqual([]);
  };
  await page.setViewportSize({ width: 390, height: 800 });
  await button(page, "Files").click();
  await page.getByRole("treeitem", { name: "README.md" }).click();
  await expect(page.getByRole("tree")).toBeHidden();
  await expect(page.getByTestId("viewer")).toContainText("Sells books by post.");

  await shop.expectFirstHit("total_price", PRICING);
  await expectFit();
  await page.getByTestId("hit").first().getByRole("link").click();
  await expectReading(page, PRICING, "def total_price");
  await expectFit();
  await expectAccessible(page);
  await page.goBack();
  await expect(page.getByTestId("hit").first()).toBeVisible();

  await button(page, "Exact text").click();
  await expect(button(page, "Match case")).toBeVisible();
  await expectFit();
  await expectAccessible(page);
  await button(page, "Go to a symbol, file or command").click();
  await page.getByRole("combobox").fill("refund");
  await page.getByRole("option").filter({ hasText: /^refund_amount/ }).click();
  await expectReading(page, PRICING, "def refund_amount");
  await button(page, "Find in this file").click();
  await expect(page.getByRole("textbox", { name: "Find" })).toBeFocused();
});
