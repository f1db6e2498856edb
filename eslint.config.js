import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores([
    "crate/",
    "target/",
    "www/dist/",
    "www/public/",
    "**/fixtures/",
    "www/engine/src/wasm/",
    "test-results/",
    "playwright-report/",
  ]),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    // Tests and tools run in Node, and hand functions to the browser.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: ["error", "smart"] },
  },
  {
    files: ["www/{src,engine}/**/*.{ts,tsx}"],
    ignores: ["**/*.test.*"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      "@typescript-eslint/consistent-type-imports": ["error", { disallowTypeAnnotations: false }],
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
);
