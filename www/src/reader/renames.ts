import { engine } from "../engine";

/** Where the file that was at `path` is now, if the project's changes say that it has moved. */
export function renamedTo(path: string): string | null {
  const changes = engine.changes.peek();
  return changes.find(({ kind, formerly }) => kind === "file" && formerly === path)?.path ?? null;
}
