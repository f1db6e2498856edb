import { defineConfig } from "@playwright/test";
import browserTests from "../../playwright.config";

export default defineConfig(browserTests, {
  testDir: ".",
  // A whole application is embedded first.
  timeout: 600_000,
  use: { viewport: { width: 1200, height: 720 }, contextOptions: { reducedMotion: "reduce" } },
});
