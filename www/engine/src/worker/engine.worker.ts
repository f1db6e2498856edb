/** The engine worker: it runs the engine's wasm, and is its host. */
import { expose, proxy, type Remote } from "comlink";
import { Downloads } from "../downloads/downloads";
import { problemOf } from "../failure";
import type { Page } from "../protocol";
import init from "../wasm/engine/module";
import { Database } from "./database";
import { Service } from "./service";
import { Workers } from "./workers";

async function start(site: string, remotePage: Page) {
  const page = remotePage as unknown as Remote<Page>;
  const downloads = new Downloads(site);
  const workers = new Workers(downloads);
  await init({ module_or_path: (await workers.module("engine")).compiled });

  const checkForTrap = (error: unknown) => {
    if (error instanceof WebAssembly.RuntimeError) void page.crashed(problemOf(error));
  };
  addEventListener("error", ({ error }) => checkForTrap(error));
  addEventListener("unhandledrejection", ({ reason }) => checkForTrap(reason));
  return proxy(new Service({ page, downloads, workers, database: await Database.open() }));
}

export type Start = typeof start;

expose(start);
