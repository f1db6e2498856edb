/** The search that the current place asks for, and its hits. */
import { computed, effect, signal } from "@preact/signals";
import { LatestAnswer, searchable } from "../answers";
import { engine, type Hit, type SearchResponse } from "../engine";
import { amend, go, isSearching, openCode, place, query } from "../place";
import { groupHits } from "./groups";

const PAGE = 25;

const latest = new LatestAnswer<SearchResponse>();
/** These hits need no model, so they stand in while a project's first search waits for it to load. */
const early = new LatestAnswer<SearchResponse>();
let hasAnswered = false;
const extended = signal({ query: "", top: PAGE });
const chosen = signal<{ query: string; key: string } | null>(null);

export const answer = computed(() => {
  const [full, { value }] = [latest.answer.value, early.answer.value];
  const isAwaited = !full.value && !full.error && value?.hits.length;
  return isAwaited ? { ...full, value } : full;
});
export const hits = computed(() => answer.value.value?.hits ?? []);
export const groups = computed(() => groupHits(answer.value.value));
const top = computed(() => (extended.value.query === query.value ? extended.value.top : PAGE));
export const mayHaveMore = computed(() => hits.value.length >= top.value);

/** The hits as the eye meets them. */
const shown = computed(() => groups.value.flatMap((group) => group.hits.map(({ hit }) => hit)));

/** The hit that Enter opens. It keeps its place while vectors arrive and ranks shift. */
export const selected = computed(() => {
  const key = chosen.value?.query === query.value ? chosen.value.key : null;
  return shown.value.find((hit) => keyOf(hit) === key) ?? shown.value[0] ?? null;
});

effect(() => {
  void searchable.value;
  hasAnswered = false;
  clear();
});

effect(() => {
  void engine.revision.value;
  if (searchable.value === null || !isSearching.value) return clear();
  const request = { query: query.value, top: top.value, snippets: true };
  const key = JSON.stringify(request);
  if (!hasAnswered)
    early.ask(key, (signal) => engine.query.search({ ...request, using: "instant" }, signal));
  latest.ask(key, (signal) =>
    engine.query.search(request, signal).finally(() => (hasAnswered ||= !signal.aborted)),
  );
});

function clear(): void {
  early.clear();
  latest.clear();
}

/** A run of keystrokes is one step in the history. */
export function typeQuery(text: string): void {
  const change = { query: text, file: null, lines: null };
  if (isSearching.value && text.trim() && !place.value.file) amend(change);
  else go(change);
}

export function searchFor(text: string): void {
  go({ query: text, file: null, lines: null });
}

export function showMore(): void {
  extended.value = { query: query.value, top: top.value + 2 * PAGE };
}

export function select(hit: Hit): void {
  chosen.value = { query: query.value, key: keyOf(hit) };
}

export function moveSelection(step: 1 | -1): Hit | null {
  const next = selected.value && shown.value[shown.value.indexOf(selected.value) + step];
  if (next) select(next);
  return next ?? null;
}

/** The very line that was asked for, if there is one, or else the whole chunk. */
export function linesOf(hit: Hit): [line?: number, endLine?: number] {
  if (hit.matches[0]) return [hit.matches[0].line];
  return hit.kind === "file" ? [] : [hit.start_line, hit.end_line];
}

export function openHit(hit: Hit): void {
  select(hit);
  openCode(hit.path, ...linesOf(hit));
}

export function keyOf(hit: Hit): string {
  return `${hit.path}:${hit.start_line}-${hit.end_line}:${hit.name}:${hit.matches[0]?.line}`;
}
