/** Gives a Vite project the engine's workers, and its wasm, word table and model as `downloads/`. */
import { readdirSync, readFileSync } from "node:fs";
import type { Plugin } from "vite";

const DOWNLOADS = new URL("../../downloads/", import.meta.url);

export function dowse(): Plugin {
  const names = readdirSync(DOWNLOADS);
  const read = (name: string) => readFileSync(new URL(name, DOWNLOADS));
  return {
    name: "dowse-engine",
    // Vite finds the workers of a package only if it does not pre-bundle that.
    config: () => ({ optimizeDeps: { exclude: ["dowse-engine"] }, worker: { format: "es" } }),
    configureServer: ({ middlewares, config }) => {
      middlewares.use(`${config.base}downloads`, (request, response, next) => {
        const name = names.find((name) => request.url === `/${name}`);
        if (name) response.end(read(name));
        else next();
      });
    },
    generateBundle() {
      for (const name of names) {
        this.emitFile({ type: "asset", fileName: `downloads/${name}`, source: read(name) });
      }
    },
  };
}
