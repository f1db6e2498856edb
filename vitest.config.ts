import { defineConfig } from "vitest/config";
import { languages } from "./www/languages-plugin.ts";

// Playwright's files end in `.spec.ts`.
export default defineConfig({
  plugins: [languages],
  test: { include: ["{www/src,www/engine/src,tests}/**/*.test.ts"] },
});
