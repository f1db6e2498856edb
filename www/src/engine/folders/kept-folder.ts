/** The open project's way back to its folder, where the browser gives handles. */
import { signal } from "@preact/signals";
import { failure } from "../failure";
import type { FolderOffer } from "../protocol";
import { offerOfHandle } from "./offer";

export const folderAccess = signal<"none" | "on-request" | "live">("none");

/** An editor's save, or a checkout, is many changes in a row. */
const SETTLE_MS = 750;

interface Observation {
  type: string;
  root: FileSystemHandle;
  relativePathComponents: string[];
  relativePathMovedFrom?: string[] | null;
}

declare const FileSystemObserver:
  (new (listener: (observations: Observation[]) => void) => Observer) | undefined;

interface Observer {
  observe(handle: FileSystemHandle, options: { recursive: boolean }): Promise<void>;
  disconnect(): void;
}

export class KeptFolder {
  readonly #handle: FileSystemDirectoryHandle;
  /** A drop's own listing is preferred while it lasts, since a handle hides some names. */
  readonly offer: FolderOffer;
  readonly #onChange: (paths: string[]) => void;
  readonly #changed = new Set<string>();
  #observer: Observer | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #closed = false;

  constructor(
    handle: FileSystemDirectoryHandle,
    offer: FolderOffer | null,
    onChange: (paths: string[]) => void,
  ) {
    this.#handle = handle;
    this.offer = offer ?? offerOfHandle(handle);
    this.#onChange = onChange;
    folderAccess.value = "on-request";
  }

  /** Asks the user if it must, so call it within a gesture. */
  async requestAccess(): Promise<void> {
    if ((await this.#handle.requestPermission({ mode: "read" })) !== "granted") {
      const message = `Dowse was not allowed to read ${this.#handle.name}. Allow it, or drop the folder again.`;
      throw failure("intake", message);
    }
    await this.watch();
  }

  /** Starts to observe if that needs no question, and says whether the folder can be read. */
  async watch(): Promise<boolean> {
    if ((await this.#handle.queryPermission({ mode: "read" })) !== "granted") return false;
    if (this.#closed || this.#observer || typeof FileSystemObserver === "undefined") return true;
    const observer = new FileSystemObserver((all) => all.forEach((one) => this.#notice(one)));
    this.#observer = observer;
    // The system limits how many folders may be watched.
    await this.#start(observer).catch(() => (this.#observer = undefined));
    return true;
  }

  close(): void {
    this.#stop();
    this.#closed = true;
    folderAccess.value = "none";
  }

  /** Chromium has crashed while an observer was starting, so one starts at a time, undisturbed. */
  #start(observer: Observer): Promise<void> {
    return navigator.locks.request("dowse-observer", async () => {
      if (this.#closed) return;
      await observer.observe(this.#handle, { recursive: true });
      if (this.#closed) observer.disconnect();
      else folderAccess.value = "live";
    });
  }

  #notice({ type, relativePathComponents: path, relativePathMovedFrom: from }: Observation): void {
    if (type === "errored" || (type === "disappeared" && path.length === 0)) return this.#stop();
    this.#changed.add(path.join("/")).add((from ?? path).join("/"));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#onChange([...this.#changed]);
      this.#changed.clear();
    }, SETTLE_MS);
  }

  #stop(): void {
    clearTimeout(this.#timer);
    // One that is still starting is left to finish.
    if (folderAccess.peek() === "live") this.#observer?.disconnect();
    this.#observer = undefined;
    if (!this.#closed) folderAccess.value = "on-request";
  }
}
