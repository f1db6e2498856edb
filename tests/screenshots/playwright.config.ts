import { defineConfig } from "@playwright/test";
import browserTests from "../../playwright.config";

export default defineConfig(browserTests, {
  testDir: ".",
  use: { viewport: { width: 1360, height: 800 }, contextOptions: { reducedMotion: "reduce" } },
});
