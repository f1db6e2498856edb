/** The words for what a project was made from. */
import type { Project } from "../engine";

/** What to give to refresh it, such as "the folder shop". */
export function sourceOf({ sourceKind, sourceName }: Project): string {
  if (sourceKind === "folder" || sourceKind === "export") return `the folder ${sourceName}`;
  return sourceKind === "zip" ? `the zip of ${sourceName}` : sourceName;
}

/** Tells projects of like names apart. A browser does not reveal a folder's path. */
export function originOf(project: Project): string {
  const { sourceKind, sourceName, createdAt, settings } = project;
  const time = new Date(createdAt).toLocaleString("en", {
    dateStyle: "medium",
    timeStyle: "short",
  });
  if (!sourceName) return `Added ${time}`;
  const source = sourceKind === "export" ? `an export of ${sourceName}` : sourceOf(project);
  return `From ${settings.localPath || source}, added ${time}`;
}
