import { defineConfig } from "@playwright/test";
import { launchOptions } from "../tests/browser/support/chromium";

export default defineConfig({
  testDir: "scenarios",
  testMatch: "*.ts",
  workers: 1,
  timeout: 0,
  reporter: "list",
  outputDir: "../test-results/bench",
  use: {
    launchOptions: {
      ...launchOptions,
      // The peers would fetch a missing file from a CDN. It must be an error instead.
      args: [...launchOptions.args!, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    },
  },
});
