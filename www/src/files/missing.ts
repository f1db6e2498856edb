import type { FileRow } from "../engine";

/**
 * The rows that explain a path, or part of one: skipped ones first, among them any skipped folder
 * that it lies in. With no text, everything that was skipped.
 */
export function explain<Row extends Pick<FileRow, "path" | "status" | "folder" | "reason">>(
  rows: Row[],
  text: string,
): Row[] {
  const wanted = text.trim().toLowerCase().replaceAll("\\", "/");
  const matches = rows.filter(({ path, folder, status, reason }) => {
    const known = path.toLowerCase().replace(/\/$/, "");
    if (!wanted) return status === "skipped";
    if (known.includes(wanted) || reason?.toLowerCase().includes(wanted)) return true;
    return `/${wanted}/`.includes(`/${known}/`) && (folder || wanted.endsWith(known));
  });
  return matches.sort((a, b) => Number(a.status === "indexed") - Number(b.status === "indexed"));
}
