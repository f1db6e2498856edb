import type { Page } from "@playwright/test";
import { CHECKOUT, OUTBOX, PRICING } from "./bookshop";
import { button, expect, expectReading, test } from "./support";

function name(page: Page, line: string, text: string) {
  return page
    .getByTestId("viewer")
    .locator(".cm-line", { hasText: line })
    .getByText(text, { exact: true });
}

/** For a name that has no colour, and so no element of its own. */
async function clickWord(page: Page, line: string, word: string) {
  const row = page.getByTestId("viewer").locator(".cm-line", { hasText: line });
  const { x, y } = await row.evaluate((element, word) => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && !texts.currentNode.textContent?.includes(word));
    const letter = document.createRange();
    const start = texts.currentNode.textContent?.indexOf(word) ?? 0;
    letter.setStart(texts.currentNode, start + 1);
    letter.setEnd(texts.currentNode, start + 2);
    const { x, y, height } = letter.getBoundingClientRect();
    return { x, y: y + height / 2 };
  }, word);
  await page.mouse.click(x, y);
}

test("the overview leads into the project", async ({ shop: { page } }) => {
  await expect(page.getByRole("list", { name: "Languages" })).toContainText(/Python.*TypeScript/);
  await expect(page.getByRole("region", { name: "Entry points" })).toContainText("main");
  await expect(page.getByRole("region", { name: "Most central" })).toContainText("add_tax");
  await expect(page.getByRole("region", { name: "Which modules call which" })).toContainText(
    /calls .*mail/,
  );

  const map = page.getByRole("region", { name: "Map of the files" });
  await button(map, "shop/").click({ position: { x: 10, y: 10 } });
  await expect(button(map, "basket.ts")).toHaveCount(0);
  await button(map, "pricing.py").click();
  await expect(page.getByTestId("viewer")).toContainText("VAT_RATE = 0.2");
  await expect(page.getByRole("treeitem", { selected: true })).toHaveText("pricing.py");

  await page.goBack();
  await expect(button(map, "pricing.py")).toBeVisible();
  await expect(button(map, "basket.ts")).toHaveCount(0);
  await page
    .getByRole("region", { name: "Questions to start with" })
    .getByRole("button")
    .first()
    .click();
  await expect(page.getByTestId("hit").first()).toBeVisible();
});

test("a name leads to its definition; back, forward and reload keep the place", async ({
  shop,
}) => {
  const { page } = await shop.visit(`#file=${CHECKOUT}`);
  await name(page, "amount =", "total_price").hover();
  await expect(page.getByRole("group", { name: "Definitions" })).toContainText(
    "what a basket costs",
  );
  await name(page, "amount =", "total_price").click();
  await expectReading(page, PRICING, "def total_price");
  await page.goBack();
  await expectReading(page, CHECKOUT, "amount = total_price");
  await page.goForward();
  await shop.reload();
  await expectReading(page, PRICING, "def total_price");

  await shop.visit(`#file=${CHECKOUT}`);
  await name(page, "sender.deliver", "deliver").click();
  const choices = page.getByRole("group", { name: "Definitions" });
  await expect(choices).toContainText("possible");
  await choices.getByRole("link", { name: OUTBOX }).click();
  await expectReading(page, OUTBOX, "def deliver");

  await shop.visit("#file=gone.py");
  await expect(page.getByText("This file cannot be shown")).toBeVisible();
});

test("callers show their lines and their doubt, and the graph unfolds", async ({ shop }) => {
  const { page } = await shop.visit(`#file=${OUTBOX}`);
  await page.getByRole("group", { name: "Outline" }).getByRole("link", { name: "deliver" }).click();
  const callers = page.getByRole("region", { name: "Callers" }).getByRole("link");
  await expect(callers).toHaveText([
    /^checkoutcheckout.*9 outbox\.deliver/,
    /^remindpossible.*15 sender\.deliver/,
  ]);
  await callers.first().click();
  await expectReading(page, CHECKOUT, "outbox.deliver(");
  await expect(page.getByRole("region", { name: "Callees" })).toContainText("total_price");

  await button(page, "Call graph").click();
  const graph = page.getByRole("dialog", { name: "Call graph" });
  await expect(graph.getByRole("link", { name: /^main/ })).toBeVisible();
  await button(graph, "Show callees of total_price").click();
  await graph.getByRole("link", { name: /^add_tax/ }).click();
  await expectReading(page, PRICING, "def add_tax");
});

test("a field's writes stand apart from its reads, and a URL leads to its handler", async ({
  dowse,
  folder,
}) => {
  const { page } = dowse;
  await dowse.index(
    folder("till", {
      "basket.py":
        "class Basket:\n    def __init__(self):\n        self.total = 0\n\n    def forgotten(self):\n        pass\n",
      "app.py": `from flask import Flask
from basket import Basket

app = Flask(__name__)


@app.post("/baskets/<int:number>")
def pay(number, basket: Basket):
    due = basket.total
    basket.total = 0
    return due
`,
      "notes.md": "Is forgotten still needed?\n",
    }),
  );
  const list = (title: string) => page.getByRole("region", { name: title, exact: true });
  await dowse.expectFirstHit("https://till.example/baskets/42?paid=1", "app.py");
  await expect(page.getByTestId("hit").first()).toContainText("handles POST /baskets/{number}");

  await dowse.visit("#file=app.py");
  await clickWord(page, "due =", "total");
  await expectReading(page, "basket.py", "self.total = 0");
  await expect(list("Reads").getByRole("link")).toHaveText([/9 due = basket\.total/]);
  await expect(list("Writes")).toContainText("10 basket.total = 0");

  await dowse.visit("#file=app.py");
  await clickWord(page, "def pay", "Basket");
  await expect(list("Uses as a type")).toContainText("pay");
  await expect(list("Imports")).toContainText("from basket import Basket");

  await dowse.visit("#file=basket.py&lines=5");
  await expect(list("No references")).toContainText("stands as text on 1 other line");
  await button(page, "Show 1 line").click();
  await expect(list("Other lines with the name")).toContainText("Is forgotten still needed?");
});

test("mentions include imports, and Ctrl-F finds in the open file from anywhere", async ({
  shop,
}) => {
  const { page } = await shop.visit(`#file=${OUTBOX}&lines=1`);
  await button(page, "Mentions").click();
  await expect(page.getByRole("heading", { name: /3 matches in 2 files/ })).toBeVisible();

  await shop.visit(`#file=${PRICING}`);
  await page.getByTestId("search-input").press("ControlOrMeta+f");
  await expect(page.getByRole("textbox", { name: "Find" })).toBeFocused();
  await page.keyboard.type("negative\n");
  await expectReading(page, PRICING, "raise ValueError");
});

test("panes are resized and hidden, and keep their width", async ({ shop }) => {
  const { page } = shop;
  const tree = page.getByRole("navigation", { name: "Files" });
  const edge = page.getByRole("separator", { name: "Width of the files" });
  await edge.hover();
  await page.mouse.down();
  await page.mouse.move((await edge.boundingBox())!.x + 4 + 60, 300);
  await page.mouse.up();
  await edge.press("ArrowRight");
  await shop.reload();
  await expect(tree).toHaveCSS("width", `${256 + 60 + 24}px`);

  await shop.expectFirstHit("total_price", PRICING);
  await expect(tree).toBeHidden();
  await button(page, "Files").click();
  await expect(tree).toBeVisible();
});

test("a selection can be asked about, and opened in an editor", async ({ shop }) => {
  const { page } = await shop.visit(`#file=${PRICING}&lines=11`);
  await page.getByRole("textbox", { name: `Source of ${PRICING}` }).focus();
  await page.keyboard.press("Shift+ArrowDown");
  await button(page, "Ask about this").click();
  await expect(page.getByRole("complementary", { name: "Chat" })).toContainText("pricing.py:11-12");

  await button(page, "Open in my editor").click();
  await page.getByLabel("Path on this machine").fill("/home/me/my shop/");
  await page.getByLabel("Exclude").fill("[abc");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText('"[abc" is not a pattern');
  await page.getByLabel("Exclude").clear();
  await button(page, "Save").click();
  await expect(page.getByRole("link", { name: "Open in my editor" })).toHaveAttribute(
    "href",
    `vscode://file/home/me/my%20shop/${PRICING}:11`,
  );
});

test("a file of 50,000 lines and a folder of 1,000 files render only what is in sight", async ({
  dowse,
  folder,
  site,
}) => {
  const { page } = dowse;
  const lines = Array.from({ length: 50_000 }, (_, at) => `entry number ${at + 1}\n`);
  const many = Array.from({ length: 1000 }, (_, at) => [`notes/${at}.txt`, `note ${at}\n`]);
  site.hold(/\.onnx/);
  await dowse.drop(folder("large", { "long.txt": lines.join(""), ...Object.fromEntries(many) }));
  await dowse.ready("keyword");

  await dowse.visit("#file=long.txt&lines=49990");
  await expectReading(page, "long.txt", "entry number 49990");
  expect(await page.locator(".cm-line").count()).toBeLessThan(300);
  await page.getByRole("treeitem", { name: "notes" }).click();
  await page.keyboard.press("End");
  await expect(page.getByRole("treeitem", { name: "999.txt" })).toBeInViewport();
  expect(await page.getByRole("treeitem").count()).toBeLessThan(60);
});
