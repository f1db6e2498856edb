import type { SearchResponse } from "../engine";

const PER_FIELD = 2;

/** Filters that would narrow these hits: each keeps some of them, and not all. */
export function suggestFilters(response: Pick<SearchResponse, "hits" | "filters">): string[] {
  const { hits, filters } = response;
  const shared = commonFolder(hits.map((hit) => hit.path));
  const values = {
    path: hits.map(({ path }) => leadingFolder(path, shared)),
    lang: hits.map((hit) => hit.language),
    kind: hits.map((hit) => hit.kind),
  };
  return Object.entries(values).flatMap(([field, found]) => {
    if (filters.some((filter) => filter.field === field && !filter.negated)) return [];
    const counts = new Map<string, number>();
    for (const value of found) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
    return [...counts]
      .filter(([, count]) => count < hits.length)
      .sort((a, b) => b[1] - a[1])
      .slice(0, PER_FIELD)
      .map(([value]) => filterText(field, value));
  });
}

export function filterText(field: string, value: string): string {
  return /\s/.test(value) ? `${field}:"${value}"` : `${field}:${value}`;
}

/** The query for every line on which `name` is a whole word. */
export function wholeWord(name: string): string {
  const escaped = name.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&");
  const edge = (end: RegExp) => (end.test(name) ? "\\b" : "");
  return `/${edge(/^[\p{L}\d_]/u)}${escaped}${edge(/[\p{L}\d_]$/u)}/`;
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

function leadingFolder(path: string, below: string): string {
  return path.slice(0, path.indexOf("/", below.length) + 1);
}
