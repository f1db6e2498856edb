export function filterText(field: string, value: string): string {
  return /\s/.test(value) ? `${field}:"${value}"` : `${field}:${value}`;
}

/** The query for every line on which `name` is a whole word. */
export function wholeWord(name: string): string {
  return `"${name}"w`;
}

/** The query without one of its filters. */
export function withoutFilter(query: string, filter: string): string {
  const padded = ` ${query} `;
  const at = padded.replace(/\s/g, " ").lastIndexOf(` ${filter} `);
  return at < 0 ? query : (padded.slice(0, at) + padded.slice(at + filter.length + 1)).trim();
}

/** The folder that holds all of `paths`, with its final `/`. */
export function commonFolder(paths: string[]): string {
  const first = paths[0] ?? "";
  let folder = first.slice(0, first.lastIndexOf("/") + 1);
  while (!paths.every((path) => path.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}
