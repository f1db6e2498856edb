/** The engine worker: it owns the index and the database, and hands long work to the pool. */
import { expose, proxy, type Remote } from "comlink";
import { remembered } from "../concurrency";
import { problemOf } from "../failure";
import { Downloads } from "../offline/downloads";
import { Pool, poolSize } from "../pool/pool";
import { NEWS_CHANNEL, type News, type Page } from "../protocol";
import init, { Database } from "../wasm/engine/module";
import type { Context } from "./context";
import { ProgressMeter } from "./progress";
import { Service } from "./service";

async function start(site: string, remotePage: Page, revision: number) {
  const page = remotePage as unknown as Remote<Page>;
  const downloads = new Downloads(site);
  const module = remembered(async (name: string) => {
    return { name, compiled: await WebAssembly.compile(await downloads.get(name)) };
  });
  await init({ module_or_path: (await module("engine")).compiled });

  const channel = new BroadcastChannel(NEWS_CHANNEL);
  const context: Context = {
    page,
    downloads,
    module,
    database: await Database.open(),
    pool: new Pool(poolSize()),
    progress: new ProgressMeter((progress) => void page.update({ progress })),
    announce: (news) => channel.postMessage(news),
    nextRevision: () => ++revision,
    report: (error) => {
      const hasTrapped = error instanceof WebAssembly.RuntimeError;
      void (hasTrapped ? page.crashed(problemOf(error)) : page.report(problemOf(error)));
    },
  };
  addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError) context.report(error);
  });

  const service = new Service(context);
  channel.onmessage = ({ data }: MessageEvent<News>) => service.hear(data);
  return proxy(service);
}

export type Start = typeof start;

expose(start);
