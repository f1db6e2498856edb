/** What the engine does once it has been idle for a while. */
import { Downloads } from "../offline/downloads";
import type { Context } from "./context";
import { embedderModule } from "./embedders";

const IDLE_MS = 4000;

export class Housekeeping {
  readonly #context: Context;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Frees the pool. Only a visitor who has a project is sent the rest of the site. */
  schedule(hasProject: boolean): void {
    this.postpone();
    this.#timer = setTimeout(() => {
      this.#context.pool.release();
      if (hasProject) void this.#keepDownloads();
    }, IDLE_MS);
    void this.#publish();
  }

  postpone(): void {
    clearTimeout(this.#timer);
  }

  async #keepDownloads(): Promise<void> {
    for (const name of await this.#missing()) {
      // Nobody waits for this file. If it is ever needed, its failure is shown then.
      await this.#context.downloads.get(name).catch(() => {});
    }
    await this.#publish();
  }

  async #publish(): Promise<void> {
    await this.#context.page.update({ downloadsAreKept: (await this.#missing()).length === 0 });
  }

  async #missing(): Promise<string[]> {
    const parsers = Downloads.names.filter((name) => name.startsWith("parser-"));
    const model = [await embedderModule(), "model", "tokenizer"];
    const needed = ["engine", "words", ...model, ...parsers];
    const areKept = await Promise.all(needed.map((name) => this.#context.downloads.isKept(name)));
    return needed.filter((_, place) => !areKept[place]);
  }
}
