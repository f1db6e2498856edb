import { defineConfig } from "vitest/config";

// Playwright's files end in `.spec.ts`.
export default defineConfig({ test: { include: ["{www/src,tests}/**/*.test.ts"] } });
