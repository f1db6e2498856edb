import { expect, type Page } from "@playwright/test";
import type { Engine, Ready } from "../../../www/engine/src";

/** The page, as a user and as the contract's test ids see it. */
export class Dowse {
  readonly page: Page;
  readonly url: string;

  constructor(page: Page, url: string) {
    this.page = page;
    this.url = url;
  }

  /** Loads the page and waits until the last project, if any, is open. */
  async visit(fragment = ""): Promise<this> {
    await this.page.goto(this.url + fragment);
    await this.until((engine) => engine.started.value);
    return this;
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.until((engine) => engine.started.value);
  }

  /** Drags folders or files from the disk onto the page, as the operating system would. */
  async drop(...paths: string[]): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
    }
    await session.detach();
  }

  /** Drops, and waits until all work is done without a problem. */
  async index(...paths: string[]): Promise<void> {
    await this.settle(() => this.drop(...paths));
    expect(await this.problems()).toEqual([]);
    await this.ready("semantic");
  }

  /** Does `action`, and waits until the work that it starts has ended, well or not. */
  async settle(action: () => Promise<unknown>): Promise<void> {
    const watch = await this.page.evaluateHandle(`({ settled: new Promise((resolve) => {
      let began = false;
      ${ENGINE}.progress.subscribe((progress) => (progress ? (began = true) : began && resolve()));
    }) })`);
    await action();
    await watch.evaluate((watch) => (watch as { settled: Promise<void> }).settled);
  }

  /** Drops the export of a project that is stored already, as a second project. */
  async importBeside(path: string): Promise<void> {
    await this.drop(path);
    await this.until(({ question }) => question.value);
    await this.settle(() => this.page.getByRole("button", { name: "Add a new project" }).click());
  }

  /** Waits for the work that shows no progress too, such as compaction. It holds the lock. */
  async idle(): Promise<void> {
    await this.until(async () => (await navigator.locks.query()).held?.length === 0);
  }

  /** Waits until the page, every grammar and the model are cached. */
  async offlineReady(): Promise<void> {
    await this.until(({ downloadsAreKept }) => downloadsAreKept.value);
    await this.page.evaluate(async () => void (await navigator.serviceWorker.ready));
  }

  /** Waits until this stage, or a later one, is stored. */
  async ready(stage: Exclude<Ready, "none">): Promise<void> {
    const stages = stage === "keyword" ? /keyword|semantic/ : stage;
    const status = this.page.getByTestId("index-status");
    await expect(status).toHaveAttribute("data-ready", stages, { timeout: 100_000 });
  }

  /** Types a query, and waits until the first hit is in the file `path`. */
  async expectFirstHit(query: string, path: string): Promise<void> {
    await this.page.getByTestId("search-input").fill(query);
    await expect(this.page.getByTestId("hit").first()).toHaveAttribute("data-path", path);
  }

  /** Waits for a message that tells the user of a problem. */
  async expectProblem(message: RegExp): Promise<void> {
    await expect(this.page.getByRole("alert").filter({ hasText: message })).toBeVisible();
  }

  problems() {
    return this.engine((engine) => engine.problems.value);
  }

  /** Runs `use` in the page. It sees only its two arguments. */
  engine<T, A = undefined>(use: (engine: Engine, argument: A) => T, argument?: A) {
    return this.page.evaluate<Awaited<T>>(`(${use})(${ENGINE}, ${JSON.stringify(argument)})`);
  }

  /** Waits until `holds`, which runs in the page, returns true. */
  async until<A = undefined>(holds: (engine: Engine, argument: A) => unknown, argument?: A) {
    const check = () => this.engine(holds, argument).then(Boolean, () => false);
    const options = { message: String(holds), intervals: [25, 50, 100], timeout: 100_000 };
    await expect.poll(check, options).toBe(true);
  }
}

const ENGINE = `globalThis[Symbol.for("dowse.engine")]`;
