/** Reads a folder that stays on the page's thread, which hands over its files. */
import type { Remote } from "comlink";
import { mapConcurrently } from "../concurrency";
import { messageOf } from "../failure";
import type { Folder } from "../folders/folder";
import type { FolderReader } from "../wasm/engine/module";

/** More are no faster, and hold up the page's thread, which waits in the same queue. */
const FILES_AT_ONCE = 12;
const VANISHED = "it vanished while the folder was being read";

export function folderReader(
  name: string,
  folder: Remote<Folder>,
  remember: FolderReader["remember"],
): FolderReader {
  return {
    name,
    forget: () => folder.forget(),
    list: (path) => folder.list(path),
    read: async (paths, most) =>
      mapConcurrently(await folder.files(paths), FILES_AT_ONCE, (file) => bytesOf(file, most)),
    hidden: (paths) => folder.hidden(paths),
    remember,
  };
}

async function bytesOf(file: File | null, most: number): Promise<Uint8Array | string> {
  if (!file) return VANISHED;
  try {
    return new Uint8Array(await (file.size > most ? file.slice(0, most) : file).arrayBuffer());
  } catch (error) {
    const name = error instanceof DOMException ? error.name : "";
    if (name === "NotFoundError") return VANISHED;
    if (name !== "NotReadableError") return messageOf(error);
    return "it changed while the folder was being read, or may not be read";
  }
}
