import { defineConfig } from "@playwright/test";

export default defineConfig({ timeout: 180_000, expect: { timeout: 90_000 }, reporter: "list" });
