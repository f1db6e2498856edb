/** The handle of a project's folder, which is kept among its records. */
import type { Database } from "./database";

type Handle = FileSystemDirectoryHandle;

const PLACE = ["folder", "handle"] as const;

export function keptHandle(database: Database, id: string): Promise<Handle | undefined> {
  return database.getRecord(id, ...PLACE) as Promise<Handle | undefined>;
}

/** Null forgets it. */
export function keepHandle(database: Database, id: string, handle: Handle | null): Promise<void> {
  return database.setRecord(id, ...PLACE, handle ?? undefined);
}
