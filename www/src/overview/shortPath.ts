import type { ProjectPart } from "../engine";
import { format } from "../ui";

/** A file's name, after that of its part: in a monorepo, several parts have an `Order.cs`. */
export function shortPath(path: string, parts: ProjectPart[]): string {
  const around = parts.map((part) => part.path).filter((folder) => path.startsWith(folder));
  const part = around.toSorted().at(-1)?.split("/").at(-2);
  return [part, format.splitPath(path)[1]].filter(Boolean).join(" · ");
}
