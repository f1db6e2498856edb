/** Reads a folder that stays on the page's thread, which hands over its files. */
import type { Remote } from "comlink";
import { mapConcurrently } from "../concurrency";
import { messageOf } from "../failure";
import type { Folder } from "../folders/folder";
import type { FolderIdentity } from "../protocol";
import type { FolderReader } from "../wasm/engine/module";
import type { Database } from "./database";
import { keepHandle, keptHandle } from "./handles";

/** More are no faster, and hold up the page's thread, which waits in the same queue. */
const FILES_AT_ONCE = 12;
const VANISHED = "it vanished while the folder was being read";

export function folderReader(
  { name, isLoose, handle }: FolderIdentity,
  folder: Remote<Folder>,
  database: Database,
): FolderReader {
  return {
    name,
    isLoose,
    forget: () => folder.forget(),
    list: (path) => folder.list(path),
    read: async (paths, most) =>
      mapConcurrently(await folder.files(paths), FILES_AT_ONCE, (file) => bytesOf(file, most)),
    hidden: (paths) => folder.hidden(paths),
    remember: (id) => keepHandle(database, id, handle),
    kinship: async (id) => {
      const kept = await keptHandle(database, id);
      const isSame = kept && (await handle?.isSameEntry(kept).catch(() => undefined));
      return isSame === undefined ? "unknown" : isSame ? "same" : "other";
    },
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
