import { defineConfig } from "@playwright/test";
import usual from "../../playwright.config";

/** `cargo xtask test ollama` runs these. They download 3.8 GB of models the first time. */
export default defineConfig({
  ...usual,
  testDir: ".",
  globalSetup: "./server.ts",
  timeout: 600_000,
  expect: { timeout: 300_000 },
});
