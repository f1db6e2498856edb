import { engine } from "../engine";

/** Where the file that was at `path` is now, if the project's changes say that it has moved. */
export function renamedTo(path: string): string | null {
  const moves = engine.changes.value?.filter(({ kind }) => kind === "file");
  return moves?.find((change) => "formerly" in change && change.formerly === path)?.path ?? null;
}
