import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { languages } from "./languages-plugin.ts";

/** `connect-src` is open because users name their own providers. docs/security.md has more. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "manifest-src 'self'",
  "connect-src 'self' https: http:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** In the page itself, since static hosts set no headers. Vite's own dev page would break it. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: (html) =>
    html.replace(
      /<meta charset[^>]*>/,
      `$&\n    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />`,
    ),
};

function integrityOf(url: string): string {
  const bytes = readFileSync(join(import.meta.dirname, "dist", url));
  return `sha256-${createHash("sha256").update(bytes).digest("base64")}`;
}

export default defineConfig({
  base: "./",
  // A missing file is a 404, not the page.
  appType: "mpa",
  build: { assetsInlineLimit: 0, reportCompressedSize: false, target: "es2022" },
  worker: { format: "es" },
  plugins: [
    contentSecurityPolicy,
    languages,
    VitePWA({
      strategies: "injectManifest",
      srcDir: "src/offline",
      filename: "service-worker.ts",
      injectRegister: false,
      manifest: false,
      injectManifest: {
        rollupFormat: "iife",
        globPatterns: ["**/*.{html,js,css,woff2,svg,png,webmanifest}"],
        // Past the HTTP cache, and checked: a portal's page or half a script is never kept.
        dontCacheBustURLsMatching: /^$/,
        manifestTransforms: [
          (entries) => ({
            manifest: entries.map((entry) => ({ ...entry, integrity: integrityOf(entry.url) })),
          }),
        ],
      },
    }),
  ],
});
