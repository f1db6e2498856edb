import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser/support/chromium";

export default defineConfig<{ wholeSite: boolean }>({
  testDir: "tests/browser",
  testIgnore: "**/fixtures/**",
  // Dowse itself uses every core.
  workers: 1,
  forbidOnly: !!process.env.CI,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { launchOptions, screenshot: "only-on-failure", wholeSite: false },
});
