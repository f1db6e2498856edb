/** The rows that say why a path is in the index or not. */
import type { Entry, FileRow } from "../engine";

export type Fate = Pick<FileRow, "path" | "folder" | "cause" | "partial" | "reason"> & {
  /** `unknown` is an override that the last reading of the folder did not meet. */
  status: FileRow["status"] | "unknown";
};

/** A place in a skipped folder, of which the index knows nothing more. */
export interface Inside {
  skipped: Fate;
  /** The folder that `name` is in, which is the skipped one or lies in it. */
  folder: string;
  /** What has been typed of it. */
  name: string;
}

/** With a row for each override, which a folder has not got once it is read. In the paths' order. */
export function withOverrides(rows: Fate[], overrides: string[]): Fate[] {
  const lacking = overrides.filter((path) => !rows.some((row) => row.path === path));
  const more = lacking.map((path): Fate => {
    const folder = rows.some((row) => row.path.startsWith(`${path}/`));
    const status = folder ? "indexed" : "unknown";
    return { path, folder, status, cause: undefined, partial: false, reason: undefined };
  });
  return [...rows, ...more].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/**
 * The rows that match a path, a part of one or a reason, with plainly indexed files last. With no
 * text, those are left out. An override keeps its place among the skipped ones.
 */
export function explain(rows: Fate[], overrides: string[], text: string): Fate[] {
  const wanted = slashed(text).toLowerCase();
  const isPlain = ({ status, path }: Fate) => status === "indexed" && !overrides.includes(path);
  if (!wanted) return rows.filter((row) => !isPlain(row) || row.partial);
  const matches = rows.filter(({ path, folder, reason }) => {
    const known = path.toLowerCase();
    if (known.includes(wanted) || reason?.toLowerCase().includes(wanted)) return true;
    return `/${wanted}/`.includes(`/${known}/`) && (folder || wanted.endsWith(known));
  });
  return matches.sort((a, b) => Number(isPlain(a)) - Number(isPlain(b)));
}

/** Where `text`, which may be an absolute path, leads into a skipped folder. */
export function insideSkipped(rows: Fate[], text: string): Inside | null {
  const typed = `/${slashed(text)}`;
  const holders = rows.filter(
    ({ path, folder, status, cause }) =>
      folder && status === "skipped" && cause !== "unreadable" && typed.includes(`/${path}/`),
  );
  const startOf = ({ path }: Fate) => typed.indexOf(`/${path}/`);
  const [skipped] = holders.sort((a, b) => startOf(a) - startOf(b));
  if (!skipped) return null;
  // A folder of that name may be indexed further down.
  const isMeant = ({ path }: Fate) =>
    path.includes(`/${skipped.path}/`) &&
    (`/${path}`.startsWith(typed) || typed.endsWith(`/${path}`));
  if (rows.some(isMeant)) return null;
  const path = typed.slice(startOf(skipped) + 1);
  const slash = path.lastIndexOf("/");
  return { skipped, folder: path.slice(0, slash), name: path.slice(slash + 1) };
}

/** What the folder holds under that name. Without its `entries`, the typed path is taken on trust. */
export function rowsInside({ skipped, folder, name }: Inside, entries: Entry[] | null): Fate[] {
  const row = (name: string, isFolder: boolean): Fate => ({
    ...skipped,
    path: `${folder}/${name}`,
    folder: isFolder,
    reason: `in ${skipped.path}/: ${skipped.reason}`,
  });
  if (!entries) return name ? [row(name, false)] : [skipped];
  return entries
    .filter((entry) => entry.name.toLowerCase().startsWith(name.toLowerCase()))
    .map((entry) => row(entry.name, entry.kind === "folder"))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

function slashed(text: string): string {
  return text.trim().replaceAll("\\", "/");
}
