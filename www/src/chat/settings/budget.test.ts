import { expect, test, vi } from "vitest";
import { connect, signal, standIn } from "../../../../tests/providers/asking";
import { PROVIDER_IDS } from "../../../../tests/providers/stand-in";
import { budgetFor, defaultBudget } from "./budget";
import { saveSettings } from "./settings";

test.each(PROVIDER_IDS)("the budget follows the window that %s tells", async (provider) => {
  standIn.window = 8192;
  standIn.moreModels = ["another"];
  const tells = !["openai", "deepseek"].includes(provider);
  expect(await budgetFor(connect(provider), signal)).toBe(tells ? 5000 : 24_000);
});

test.each([
  ["gemini", 1_000_000, 24_000],
  ["openrouter", 16_384, 10_000],
  ["ollama", 131_072, 12_000],
  ["openai-compatible", 4096, 2500],
  ["openai-compatible", 512, 1000],
  ["openai-compatible", null, 12_000],
])("%s with a window of %s gets %i", (provider, window, budget) => {
  expect(defaultBudget(provider, window)).toBe(budget);
});

test("a window that could not be learnt is asked for again, and a known one is not", async () => {
  standIn.window = 8192;
  expect(await budgetFor(connect("openai-compatible", { key: "wrong" }), signal)).toBe(12_000);
  expect(await budgetFor(connect("openai-compatible"), signal)).toBe(5000);
  standIn.window = 4096;
  expect(await budgetFor(connect("openai-compatible"), signal)).toBe(5000);
});

test("the user's own budget stays, until it is cleared", async () => {
  standIn.window = 8192;
  const endpoint = connect("anthropic");
  saveSettings({ endpoint, budget: 50_000 });
  expect(await budgetFor(connect("anthropic"), signal)).toBe(50_000);
  saveSettings({ endpoint, budget: null });
  expect(await budgetFor(connect("anthropic"), signal)).toBe(5000);
});

test("the budget that an earlier release stored stays", async () => {
  const stored = JSON.stringify({ version: 1, endpoints: [], budget: 8000 });
  vi.stubGlobal("localStorage", { getItem: () => stored });
  vi.resetModules();
  const reopened = await import("./budget");
  vi.unstubAllGlobals();
  expect(await reopened.budgetFor(connect("anthropic"), signal)).toBe(8000);
});
