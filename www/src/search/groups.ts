import type { Hit, SearchResponse } from "../engine";

export interface Group {
  path: string;
  /** Where its heading stands among all headings and hits on screen. */
  position: number;
  hits: { hit: Hit; rank: number; position: number }[];
}

/**
 * Gathers each file's hits under its best one. A trace or a diff tells a story in its own order,
 * so there only adjacent hits share a heading.
 */
export function groupHits(response: Pick<SearchResponse, "kind" | "hits"> | null): Group[] {
  const keepsOrder = ["route", "stack_trace", "diff"].includes(response?.kind ?? "");
  const groups: Group[] = [];
  const byPath = new Map<string, Group>();
  response?.hits.forEach((hit, at) => {
    let group = keepsOrder ? groups.at(-1) : byPath.get(hit.path);
    if (group?.path !== hit.path) {
      group = { path: hit.path, position: 0, hits: [] };
      groups.push(group);
      byPath.set(hit.path, group);
    }
    group.hits.push({ hit, rank: at + 1, position: 0 });
  });
  let position = 0;
  for (const group of groups) {
    group.position = position++;
    for (const member of group.hits) member.position = position++;
  }
  return groups;
}
