/** Tells what a drop or an input holds. */
import { unlessAborted } from "../concurrency";
import { failure, sentence } from "../failure";
import type { FolderInput, Input } from "../protocol";
import { Folder, type FolderItem, type Item } from "./folder";
import { itemOfEntry, itemOfHandle, itemsOfFiles } from "./items";

const HANDLE_PATIENCE_MS = 1500;

export async function inputOfDrop(transfer: DataTransfer): Promise<Input> {
  // The browser empties `transfer` at the first `await`.
  const dropped = [...transfer.items].filter((item) => item.kind === "file");
  const entries = dropped.map((item) => item.webkitGetAsEntry());
  const files = [...transfer.files];
  const wantsHandle = entries.length === 1 && entries[0]?.isDirectory;
  const handle = wantsHandle && dropped[0] ? handleOf(dropped[0]) : null;

  if (entries.every((entry) => entry !== null)) {
    return inputOf(entries.map(itemOfEntry), await handle);
  }
  return inputOfFiles(files);
}

/** For a folder that it deems sensitive, such as one in ~/.cache, Chromium asks the user first. */
function handleOf(item: DataTransferItem): Promise<FileSystemDirectoryHandle | null> {
  const handle = item.getAsFileSystemHandle?.() ?? Promise.resolve(null);
  const soon = unlessAborted(handle, AbortSignal.timeout(HANDLE_PATIENCE_MS));
  return soon.catch(() => null) as Promise<FileSystemDirectoryHandle | null>;
}

export async function inputOfFiles(files: File[]): Promise<Input> {
  return inputOf(await itemsOfFiles(files), null);
}

/** Null if the user closes the picker. */
export async function inputOfPicker(): Promise<Input | null> {
  try {
    return inputOfHandle(await showDirectoryPicker({ id: "project", mode: "read" }));
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return null;
    throw failure(
      "intake",
      `The folder picker failed: ${sentence(error)} Drop the folder instead.`,
    );
  }
}

export function inputOfHandle(handle: FileSystemDirectoryHandle): FolderInput {
  return inputOfFolder(itemOfHandle(handle), handle);
}

async function inputOf(items: Item[], handle: FileSystemDirectoryHandle | null): Promise<Input> {
  const [first] = items.toSorted((a, b) => a.name.localeCompare(b.name));
  if (!first) {
    throw failure("intake", "That holds no files. Choose a project's folder, its files or a zip.");
  }
  if (items.length === 1) {
    if ("children" in first) return inputOfFolder(first, handle);
    if (/\.zip$/i.test(first.name)) return { kind: "zip", file: await first.file() };
    if (/\.dowse$/i.test(first.name)) return { kind: "export", file: await first.file() };
  }
  const name = items.length === 1 ? first.name : `${first.name} and ${items.length - 1} more`;
  const root = { name, children: () => Promise.resolve(items) };
  return { ...inputOfFolder(root, null), isLoose: true };
}

function inputOfFolder(root: FolderItem, handle: FileSystemDirectoryHandle | null): FolderInput {
  const folder = new Folder(root);
  return { kind: "folder", name: root.name, isLoose: false, handle: handle ?? null, folder };
}
