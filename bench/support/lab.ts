/** A blank page that runs the scripts of `../workers`, apart from Dowse's own page. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { ROOT, Site } from "../../tests/browser/support";
import { PROBE, WORK } from "./corpus";

export type Call = <T = number>(method: string, ...values: unknown[]) => Promise<T>;

export class Lab {
  readonly #site = new Site(ROOT);
  readonly #page: Page;

  constructor(page: Page) {
    this.#page = page;
  }

  async open(): Promise<this> {
    this.#site.intercept(/^\/$/, (response) => response.end("<!doctype html>"));
    this.#site.intercept(/^\/(work|probe)\/|\.(mjs|wasm)$/, (response, file) => {
      if (file.endsWith(".mjs")) response.setHeader("Content-Type", "text/javascript");
      if (file.endsWith(".wasm")) response.setHeader("Content-Type", "application/wasm");
      const moved = file.replace(join(ROOT, "work"), WORK).replace(join(ROOT, "probe"), PROBE);
      response.end(readFileSync(moved));
    });
    await this.#page.goto((await this.#site.start()).url);
    return this;
  }

  /** Starts a worker, and returns the way to call its methods. */
  async worker(name: "dowse" | "onnxruntime" | "transformers" | "probe"): Promise<Call> {
    const handle = await this.#page.evaluateHandle(`(async () => {
      const { wrap } = await import("/node_modules/comlink/dist/esm/comlink.mjs");
      const worker = new Worker("/bench/workers/${name}.js", { type: "module" });
      const failed = new Promise((_, reject) => {
        worker.onerror = ({ message }) => reject(new Error(message ?? "${name}.js did not load"));
      });
      const remote = wrap(worker);
      return (method, values) => Promise.race([failed, remote[method](...values)]);
    })()`);
    return (method, ...values) =>
      handle.evaluate(
        (call, request) => (call as (...request: unknown[]) => never)(...request),
        [method, values],
      );
  }

  cores(): Promise<number> {
    return this.#page.evaluate(() => navigator.hardwareConcurrency);
  }

  close(): Promise<void> {
    return this.#site.stop();
  }
}

/** Tries batches from single texts to 2,048 tokens, and returns the size that suits the peer. */
export async function bestBudget(peer: Call, texts: string[]): Promise<number> {
  await peer("time", texts, 256);
  const trials = [];
  for (const budget of [1, 128, 512, 2048]) {
    trials.push({ budget, ms: await peer("time", texts, budget) });
  }
  return trials.sort((a, b) => a.ms - b.ms)[0].budget;
}
