import { rmSync } from "node:fs";
import { join } from "node:path";
import { type BrowserContext, chromium } from "@playwright/test";
import { launchOptions } from "./chromium";
import { Dowse } from "./dowse";

/** A browser with its data on disk, which can be closed or killed, and started again. */
export class Profile {
  readonly folder: string;
  #context: BrowserContext | undefined;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** A new tab that has not loaded `url` yet. Starts the browser if it is not running. */
  async tab(url: string): Promise<Dowse> {
    if (this.#context) return new Dowse(await this.#context.newPage(), url);
    this.#context = await chromium.launchPersistentContext(this.folder, launchOptions);
    return new Dowse(this.#context.pages()[0], url);
  }

  /** Prepares a SIGKILL of the browser that this profile started, to be sent without delay. */
  async killSwitch(): Promise<() => Promise<void>> {
    const context = this.#context!;
    const session = await context.browser()!.newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const { id } = processInfo.find(({ type }) => type === "browser")!;
    return async () => {
      const closed = context.waitForEvent("close");
      // Playwright makes the browser the leader of a process group.
      process.kill(process.platform === "win32" ? id : -id, "SIGKILL");
      await closed;
      this.#context = undefined;
      rmSync(join(this.folder, "SingletonLock"), { force: true });
    };
  }

  async close(): Promise<void> {
    await this.#context?.close();
    this.#context = undefined;
  }
}
