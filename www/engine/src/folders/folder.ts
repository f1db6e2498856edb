/** A project's files, however the browser gave them. This stays on the page's thread. */
import { breather, mapConcurrently } from "../concurrency";
import { messageOf } from "../failure";
import type { Entry } from "../wasm/engine/module";

/** What entries, handles and file lists have in common. */
export type Item = FileItem | FolderItem;

export interface FileItem {
  name: string;
  file(): Promise<File>;
  /** Where that is quicker than making a `File`. */
  stat?: () => Promise<Stat>;
}

export type Stat = Pick<File, "size" | "lastModified">;

export interface FolderItem {
  name: string;
  children(): Promise<Item[]>;
  /** Whether the browser would leave this name out of any listing. */
  hides?(name: string): Promise<boolean>;
}

/** Several times faster than one by one. */
const AT_ONCE = 12;
/** Making a `File` blocks this thread until the browser's own process has answered. */
const FILES_AT_ONCE = 3;
/** Chromium handles all waiting answers about files in one task, for as long as more arrive. */
const LONGEST_RUN_MS = 25;

export class Folder {
  readonly #root: FolderItem;
  readonly #children = new Map<string, Promise<Map<string, Item>>>();
  /** As they were when listed, until they are read: the browser refuses to read one that has changed since. */
  readonly #files = new Map<string, File>();
  readonly #breathe = breather(LONGEST_RUN_MS);

  constructor(root: FolderItem) {
    this.#root = root;
  }

  async list(folder: string): Promise<Entry[]> {
    const children = [...(await this.#childrenOf(folder)).values()];
    return mapConcurrently(children, AT_ONCE, async (item): Promise<Entry> => {
      const bare = { name: item.name, size: 0, modified: 0 };
      if ("children" in item) return { ...bare, kind: "folder" };
      try {
        await this.#breathe();
        const { size, lastModified } = await (item.stat?.() ??
          this.#file(join(folder, item.name), item));
        return { ...bare, kind: "file", size, modified: Math.max(0, lastModified) * 1000 };
      } catch (error) {
        return { ...bare, kind: { unreadable: messageOf(error) } };
      }
    });
  }

  /** Null stands for a file that is not there. */
  files(paths: string[]): Promise<(File | null)[]> {
    return mapConcurrently(paths, FILES_AT_ONCE, async (path) => {
      const item = await this.#find(path).catch(() => undefined);
      if (!item || !("file" in item)) return null;
      return this.#file(path, item)
        .catch(() => null)
        .finally(() => this.#files.delete(path));
    });
  }

  /** Those of `paths` that cannot be seen this way, whether they exist or not. */
  async hidden(paths: string[]): Promise<string[]> {
    const names = [...new Set(paths.flatMap((path) => path.split("/")))];
    const verdicts = await mapConcurrently(names, AT_ONCE, async (name) =>
      this.#root.hides?.(name),
    );
    const hidden = new Set(names.filter((_, place) => verdicts[place]));
    return paths.filter((path) => path.split("/").some((name) => hidden.has(name)));
  }

  /** Makes the next listing look at the disk again. */
  forget(): void {
    this.#children.clear();
    this.#files.clear();
  }

  async #file(path: string, item: FileItem): Promise<File> {
    await this.#breathe();
    const file = this.#files.get(path) ?? (await item.file());
    this.#files.set(path, file);
    return file;
  }

  async #find(path: string): Promise<Item | undefined> {
    if (path === "") return this.#root;
    const slash = path.lastIndexOf("/");
    return (await this.#childrenOf(path.slice(0, Math.max(slash, 0)))).get(path.slice(slash + 1));
  }

  #childrenOf(folder: string): Promise<Map<string, Item>> {
    const read = async () => {
      const item = await this.#find(folder);
      if (!item || !("children" in item)) throw new Error("it is not a folder any more");
      return new Map((await item.children()).map((child) => [child.name, child]));
    };
    const children = this.#children.get(folder) ?? read();
    this.#children.set(folder, children);
    return children;
  }
}

function join(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}
