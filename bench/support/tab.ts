/** Dowse's production build in a fresh profile on disk, with clocks and gauges attached. */
import { readFileSync } from "node:fs";
import type { CDPSession } from "@playwright/test";
import type { Dowse, Profile } from "../../tests/browser/support";
import type { Progress, Ready } from "../../www/engine/src";
import { time } from "./report";

/** What the page has seen since the last drop. Times are milliseconds after it. */
interface Log {
  ready: Partial<Record<Ready, number>>;
  /** The first report of each stage, and when it came. Null is the end of all work. */
  stages: { at: number; progress: Progress | null }[];
  longestTask: number;
}

declare const log: Log;

export class Tab {
  readonly dowse: Dowse;
  /** The most that the tab and its workers have held, in bytes. NaN except on Linux. */
  peakMemory = 0;
  readonly #browser: CDPSession;
  readonly #gauge = setInterval(() => this.memory().catch(() => {}), 500).unref();

  constructor(dowse: Dowse, browser: CDPSession) {
    this.dowse = dowse;
    this.#browser = browser;
  }

  static async open(profile: Profile, url: string): Promise<Tab> {
    const dowse = await (await profile.tab(url)).visit();
    dowse.page.setDefaultTimeout(0);
    // A new profile keeps the browser busy with its own start for a few seconds.
    await dowse.page.waitForTimeout(5000);
    return new Tab(dowse, await dowse.page.context().browser()!.newBrowserCDPSession());
  }

  /** Makes the browser keep all of the site's files, and no project. */
  async keepDownloads(): Promise<void> {
    await this.dowse.engine((engine) => engine.openSample());
    await this.dowse.until((engine) => engine.downloadsAreKept.value);
    await this.dowse.engine((engine) => engine.remove(engine.project.value!.id));
  }

  async drop(folder: string): Promise<void> {
    await this.dowse.engine((engine) => {
      const log: Log = { ready: {}, stages: [], longestTask: 0 };
      Object.assign(globalThis, { log });
      const watch = ({ timeStamp: start }: Event) => {
        engine.ready.subscribe((ready) => (log.ready[ready] ??= performance.now() - start));
        engine.progress.subscribe((progress) => {
          if (progress?.stage === log.stages.at(-1)?.progress?.stage) return;
          log.stages.push({ at: performance.now() - start, progress });
        });
        new PerformanceObserver((tasks) => {
          log.longestTask = Math.max(log.longestTask, ...tasks.getEntries().map((task) => task.duration));
        }).observe({ type: "longtask" });
      };
      addEventListener("drop", watch, { capture: true, once: true });
    });
    await this.dowse.drop(folder);
  }

  log(): Promise<Log> {
    return this.dowse.page.evaluate(() => log);
  }

  /** The time from the drop until this stage was stored. */
  async ready(stage: "keyword" | "semantic"): Promise<number> {
    const { ready } = await this.#until(({ ready }) => stage in ready || "semantic" in ready);
    return ready[stage] ?? ready.semantic!;
  }

  /** The time from the drop until all work had ended. */
  async idle(): Promise<number> {
    const { stages } = await this.#until(({ stages }) => stages.at(-1)?.progress === null);
    return stages.at(-1)!.at;
  }

  /** Waits for the work that shows no progress too, such as the vectors' graphs. It holds the lock. */
  async rest(): Promise<void> {
    const isWorking = async () => (await navigator.locks.query()).held?.length;
    while (await this.dowse.page.evaluate(isWorking)) await this.dowse.page.waitForTimeout(1000);
  }

  /** How long each stage took. */
  async profile(): Promise<string> {
    const { stages } = await this.log();
    const spans = stages.slice(1).map(({ at }, before) => ({ ...stages[before], end: at }));
    return spans.map(({ at, end, progress }) => `${progress?.stage ?? "idle"} ${time(end - at)}`).join(", ");
  }

  status() {
    return this.dowse.engine((engine) => engine.status.value!);
  }

  /** Times one hybrid query as the search box makes it, snippets included. */
  async query(query: string): Promise<number> {
    const { ms, notice } = await this.dowse.engine(async (engine, query) => {
      const start = performance.now();
      await engine.query.search({ query, top: 25, snippets: true });
      return { ms: performance.now() - start, notice: engine.queryNotice.value };
    }, query);
    if (notice) throw new Error(`The query was not hybrid: ${notice}`);
    return ms;
  }

  /** The time from a reload until the first hit of `query` shows. */
  async reload(query: string): Promise<number> {
    const { page } = this.dowse;
    await page.reload({ waitUntil: "commit" });
    await page.getByTestId("search-input").fill(query);
    const shown = () => document.querySelector('[data-testid="hit"]') && performance.now();
    return (await (await page.waitForFunction(shown)).jsonValue())!;
  }

  /** The bytes that the open project's index takes in IndexedDB. */
  stored(): Promise<number> {
    return this.dowse.engine((engine) => engine.project.value!.storedBytes);
  }

  async export(path: string): Promise<void> {
    const download = this.dowse.page.waitForEvent("download");
    await this.dowse.engine(async (engine) => {
      const href = URL.createObjectURL((await engine.exportProject(engine.project.value!.id))!);
      Object.assign(document.createElement("a"), { href, download: "index.dowse" }).click();
    });
    await (await download).saveAs(path);
  }

  /** The proportional set size of the renderer processes, which hold the workers too. */
  async memory(): Promise<number> {
    if (process.platform !== "linux") return (this.peakMemory = NaN);
    const { processInfo } = await this.#browser.send("SystemInfo.getProcessInfo");
    let bytes = 0;
    for (const { id } of processInfo.filter(({ type }) => type === "renderer")) {
      // The browser's own address bar is a renderer too.
      if (readFileSync(`/proc/${id}/cmdline`, "utf8").includes("--top-chrome-webui")) continue;
      bytes += 1024 * Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${id}/smaps_rollup`, "utf8"))![1]);
    }
    this.peakMemory = Math.max(this.peakMemory, bytes);
    return bytes;
  }

  async workers(): Promise<number> {
    const { targetInfos } = await this.#browser.send("Target.getTargets");
    return targetInfos.filter(({ type }) => type === "worker").length;
  }

  stop(): void {
    clearInterval(this.#gauge);
  }

  async #until(holds: (log: Log) => boolean): Promise<Log> {
    for (;;) {
      const [log, [problem]] = [await this.log(), await this.dowse.problems()];
      if (problem) throw new Error(problem.message);
      if (holds(log)) return log;
      await this.dowse.page.waitForTimeout(250);
    }
  }
}
