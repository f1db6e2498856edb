import { chromium } from "@playwright/test";
import { Dowse } from "../support";
import { launchOptions } from "../support/chromium";
import { BOOKSHOP } from "./bookshop";
import { button, expect, test } from "./support";

declare global {
  interface Document {
    modelContext: {
      getTools(): Promise<{ name: string }[]>;
      executeTool(tool: object, input: unknown): Promise<string>;
    };
  }
}

test("the browser's agent has the tools only while the user allows it", async ({
  site,
  folder,
}) => {
  const args = [...(launchOptions.args ?? []), "--enable-features=WebMCP,WebMCPTesting"];
  await using browser = await chromium.launch({ ...launchOptions, args });
  const dowse = await new Dowse(await browser.newPage(), site.url).visit();
  const { page } = dowse;
  const toolNames = () =>
    page.evaluate(async () => (await document.modelContext.getTools()).map(({ name }) => name));
  site.hold(/\.onnx/);
  await dowse.drop(folder("bookshop", BOOKSHOP));
  await dowse.ready("keyword");
  expect(await toolNames()).toEqual([]);

  await page.getByTestId("open-settings").click();
  await button(page, "General").click();
  await page.getByLabel("WebMCP").check();
  await expect.poll(toolNames).toContain("search_semantic_codebase");
  const answer = await page.evaluate(async () => {
    const tools = await document.modelContext.getTools();
    const search = tools.find(({ name }) => name === "search_semantic_codebase");
    return document.modelContext.executeTool(search!, { query: "Outbox.deliver" });
  });
  expect(answer).toContain("def deliver(self, address, text):");
  expect(answer).not.toContain("correct-horse");

  await page.getByLabel("WebMCP").uncheck();
  await expect.poll(toolNames).toEqual([]);
});
