import type { FileRow } from "../engine";

/**
 * The rows that explain a path, or part of one: skipped ones first, among them any skipped folder
 * that it lies in. With no text, everything that was skipped or read only in part.
 */
export function explain<
  Row extends Pick<FileRow, "path" | "status" | "folder" | "partial" | "reason">,
>(rows: Row[], text: string): Row[] {
  const wanted = text.trim().toLowerCase().replaceAll("\\", "/");
  const matches = rows.filter(({ path, folder, status, partial, reason }) => {
    const known = path.toLowerCase().replace(/\/$/, "");
    if (!wanted) return status === "skipped" || partial;
    if (known.includes(wanted) || reason?.toLowerCase().includes(wanted)) return true;
    return `/${wanted}/`.includes(`/${known}/`) && (folder || wanted.endsWith(known));
  });
  return matches.sort((a, b) => Number(a.status === "indexed") - Number(b.status === "indexed"));
}
