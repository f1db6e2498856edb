/** The browser's three ways to hand over files, as items. */
import { nextTask } from "../concurrency";
import type { FolderItem, Item, Stat } from "./folder";

/** From a drop. Unlike handles, entries list every name, also `con.js` and `a:b.js`. */
export function itemOfEntry(entry: FileSystemEntry): Item {
  const { name } = entry;
  if (entry.isFile) {
    const file = entry as FileSystemFileEntry;
    return {
      name,
      file: () => new Promise((resolve, reject) => file.file(resolve, reject)),
      stat: hasMetadata(file) ? () => statOf(file) : undefined,
    };
  }
  const children = async () => {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = () =>
      new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    const items: Item[] = [];
    for (let some = await next(); some.length > 0; some = await next()) {
      for (const child of some) items.push(itemOfEntry(child));
    }
    return items;
  };
  return { name, children };
}

/** Chromium's alone. */
interface WithMetadata {
  getMetadata(
    done: (of: { size: number; modificationTime: Date }) => void,
    fail: ErrorCallback,
  ): void;
}

function hasMetadata(entry: object): entry is WithMetadata {
  return "getMetadata" in entry;
}

function statOf(entry: WithMetadata): Promise<Stat> {
  return new Promise((resolve, reject) =>
    entry.getMetadata(
      ({ size, modificationTime }) => resolve({ size, lastModified: modificationTime.getTime() }),
      reject,
    ),
  );
}

/** From the picker, or kept from an earlier visit. */
export function itemOfHandle(folder: FileSystemDirectoryHandle): FolderItem {
  const children = async () => {
    const items: Item[] = [];
    for await (const handle of folder.values()) {
      items.push(
        handle.kind === "file"
          ? { name: handle.name, file: () => handle.getFile() }
          : itemOfHandle(handle),
      );
    }
    return items;
  };
  const hides = (name: string) =>
    folder.getFileHandle(name).then(
      () => false,
      (error) => error instanceof TypeError,
    );
  return { name: folder.name, children, hides };
}

/** From an input. With `webkitdirectory`, the files' paths tell the folders. */
export async function itemsOfFiles(files: File[]): Promise<Item[]> {
  const located: Located[] = [];
  for (const file of files) {
    located.push({ path: file.webkitRelativePath || file.name, file });
    // An input lists node_modules too, and the page must stay alive through it.
    if (located.length % 5000 === 0) await nextTask();
  }
  return itemsAt(located, 0);
}

interface Located {
  path: string;
  file: File;
}

/** The items of the folder whose path takes up the first `offset` characters of each. */
function itemsAt(files: Located[], offset: number): Item[] {
  const items: Item[] = [];
  const folders = new Map<string, Located[]>();
  for (const located of files) {
    const slash = located.path.indexOf("/", offset);
    const name = located.path.slice(offset, slash < 0 ? undefined : slash);
    if (slash < 0) {
      items.push({ name, file: () => Promise.resolve(located.file) });
    } else if (folders.has(name)) {
      folders.get(name)?.push(located);
    } else {
      const inside = [located];
      folders.set(name, inside);
      items.push({ name, children: () => Promise.resolve(itemsAt(inside, slash + 1)) });
    }
  }
  return items;
}
