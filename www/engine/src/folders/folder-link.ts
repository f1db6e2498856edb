/** Gives the engine the open project's folder, and word of its changes, where a handle is kept. */
import { computed, effect, signal } from "@preact/signals-core";
import { proxy } from "comlink";
import type { Connection } from "../connection";
import type { FolderInput } from "../protocol";
import type { EngineState } from "../state";
import type { FolderAccess } from "../types";
import type { Entry } from "../wasm/engine/module";
import { inputOfHandle } from "./input";
import { KeptFolder } from "./kept-folder";

export class FolderLink {
  readonly access = signal<FolderAccess>("none");

  readonly #state: EngineState;
  readonly #connection: Connection;
  #link: { id: string; kept: KeptFolder; input: FolderInput } | undefined;
  /** Folders that the user gave, the latest first. Their listings show names that a handle hides. */
  #given: FolderInput[] = [];
  #additions = 0;
  #searches = 0;

  constructor(state: EngineState, connection: Connection) {
    this.#state = state;
    this.#connection = connection;
    const openId = computed(() => state.signals.project.value?.id);
    effect(() => {
      void connection.workers.value;
      this.#close();
      this.access.value = openId.value ? "unknown" : "none";
      state.withdraw("intake");
      if (this.#additions === 0) this.#find(false).catch((error) => state.report(error));
    });
  }

  /** Takes up the folder of whichever project is open after `add`. */
  async adding(input: FolderInput | null, add: () => Promise<void>): Promise<void> {
    if (input) this.#given = [input, ...this.#given];
    this.#additions++;
    let wasRead = false;
    try {
      await add();
      wasRead = true;
    } finally {
      input?.folder.forget();
      if (--this.#additions === 0) await this.#find(wasRead);
    }
  }

  /** A project shows before its handle has been read from the store. */
  async isKept(): Promise<boolean> {
    let stop = () => {};
    await new Promise<void>((known) => {
      stop = this.access.subscribe((access) => access !== "unknown" && known());
    });
    stop();
    return this.#link !== undefined;
  }

  /** Asks the user if it must, so call it within a gesture. */
  async requestAccess(): Promise<void> {
    if (await this.isKept()) await this.#link?.kept.requestAccess();
    await this.#attach();
  }

  async list(path: string): Promise<Entry[] | null> {
    const link = this.#link;
    if (!link || !(await link.kept.isReadable())) return null;
    return link.input.folder.list(path).catch(() => null);
  }

  async #find(wasJustRead: boolean): Promise<void> {
    const [id, search, given] = [
      this.#state.signals.project.peek()?.id,
      ++this.#searches,
      this.#given,
    ];
    if (!id) return;
    const handle = await this.#connection
      .call((service) => service.folderHandle(id))
      .catch((error) => this.#state.report(error));
    const own = handle && (await firstOf(given, handle));
    if (search !== this.#searches) return;
    if (wasJustRead) this.#given = this.#given.filter((one) => one === own || !given.includes(one));
    this.#close();
    if (!handle) return void (this.access.value = "none");
    const report = (paths: string[]) =>
      void this.#connection
        .call((service) => service.handle({ kind: "folderChanged", id, paths }))
        .catch(() => {});
    const kept = new KeptFolder(handle, this.access, report);
    this.#link = { id, kept, input: own || inputOfHandle(handle) };
    if (!(await kept.isReadable())) return;
    await this.#attach();
    await kept.observe();
    // No observer has heard of what happened since the folder was last listed.
    if (!(wasJustRead && own) || this.access.peek() === "live") report([""]);
  }

  async #attach(): Promise<void> {
    if (!this.#link) return;
    const { id, input } = this.#link;
    const { name, isLoose, handle } = input;
    await this.#connection.call((service) =>
      service.attach(id, { name, isLoose, handle }, proxy(input.folder)),
    );
  }

  #close(): void {
    this.#link?.kept.close();
    this.#link = undefined;
  }
}

async function firstOf(inputs: FolderInput[], handle: FileSystemDirectoryHandle) {
  for (const input of inputs) {
    if (await input.handle?.isSameEntry(handle).catch(() => false)) return input;
  }
}
