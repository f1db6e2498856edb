/** A project's entry in the database. docs/format.md describes it. */
import type { EmbedderChoice, Project } from "../types";
import type { ChunkMode } from "../wasm/engine/module";
import type { Context } from "./context";

export interface ProjectRecord extends Project {
  /** What `.dowse.json` or an imported index asks for. */
  ownMode: ChunkMode | null;
  /** The user cancelled, so work does not go on by itself. */
  paused: boolean;
}

export function newRecord(
  name: string,
  embedder: EmbedderChoice = { kind: "built-in" },
): ProjectRecord {
  const now = Date.now();
  return {
    id: crypto.randomUUID(),
    name,
    sourceName: name,
    createdAt: now,
    refreshedAt: now,
    openedAt: now,
    fileCount: 0,
    storedBytes: 0,
    mode: "signature",
    settings: { mode: null, include: [], exclude: [], force: [], embedder, localPath: "" },
    ownMode: null,
    paused: false,
  };
}

/** Most recently opened first. */
export async function listRecords({ database }: Context): Promise<ProjectRecord[]> {
  const records = (await database.projects()) as ProjectRecord[];
  return records.sort((a, b) => b.openedAt - a.openedAt);
}
