/** The search that the current place asks for, and its hits. */
import { batch, computed, effect, signal } from "@preact/signals";
import { type Answer, contentVersion, LatestAnswer, searchable } from "../answers";
import { engine, type Impact, type SearchResponse, type Using } from "../engine";
import { amend, go, isSearching, kept, keptScroll, place, query } from "../place";
import { type Lengths, rowsOf, sectionsOf } from "../review/sections";
import { afterNextPage, FIRST_PAGE, groupHits } from "./groups";

/** So long after the pointer last moved over the hits, it may still be aiming at one. */
const AIMING_MILLISECONDS = 1500;
/** Above this, reading every chunk's words for the word table holds up the first hits. */
const MANY_LINES = 2_000_000;

type Page = SearchResponse & { top: number; version: string; impact?: Impact };

/** What the user has done with a query's list. */
interface ListState {
  top: number;
  /** A hit, and which of its matching lines. */
  chosen: { id: string; match: number } | null;
  /** The hits that show all their lines. */
  unfolded: string[];
  /** Of the lists in a review. */
  lengths?: Lengths;
}

const UNTOUCHED: ListState = { top: FIRST_PAGE, chosen: null, unfolded: [] };

const latest = new LatestAnswer<Page>();
/** These hits need no model, so they stand in while a project's first search waits for it to load. */
const early = new LatestAnswer<Page>();
let hasAnswered = false;
const isAiming = signal(false);
let aimingTimer: number | undefined;

const newest = computed(() => {
  const [full, { value }] = [latest.answer.value, early.answer.value];
  const isAwaited = !full.value && !full.error && value?.hits.length && !isReviewed(value);
  return isAwaited ? { ...full, value } : full;
});
const shown = signal(newest.peek());

export const answer = computed<Answer<SearchResponse>>(() => shown.value);
const response = computed(() => shown.value.value);
export const hits = computed(() => response.value?.hits ?? []);
export const groups = computed(() => groupHits(response.value));
/** A pasted diff is shown as a review, in place of its hits. */
export const impact = computed(() => response.value?.impact ?? null);
export const hasMore = computed(() => !impact.value && !!response.value?.breakdown?.has_more);
/** The hits are the lines that hold an exact text or match a regular expression. */
export const isPattern = computed(() => !!response.value?.total);
/** Of the hits on screen, which are an earlier query's until the next ones arrive. */
const shownState = computed(() => stateOf(response.value?.query ?? ""));
export const listState = computed(() => shownState.value.value);
const lengths = computed(() => listState.value.lengths);
export const sections = computed(() =>
  impact.value ? sectionsOf(impact.value, lengths.value) : [],
);
/** The hits, or the rows of a review, as the eye meets them. */
export const listed = computed(() =>
  impact.value ? rowsOf(sections.value) : groups.value.flatMap((group) => group.hits),
);
const top = computed(() => stateOf(query.value).value.top);

effect(() => {
  void searchable.value;
  hasAnswered = false;
  clear();
});

effect(() => {
  void engine.revision.value;
  if (searchable.value === null || !isSearching.value) return clear();
  const request = { query: query.value, top: top.value, snippets: true, breakdown: true };
  const key = JSON.stringify(request);
  const version = contentVersion.peek();
  const search = async (using: Using, signal: AbortSignal): Promise<Page> =>
    withKnownHits({
      ...(await engine.query.search({ ...request, using }, signal)),
      top: request.top,
      version,
    });
  if (!hasAnswered) early.ask(key, (signal) => search(quickestWay(), signal));
  latest.ask(key, async (signal) => {
    // A review is dear, and new vectors do not change it.
    const known = latest.answer.peek().value;
    if (known?.impact && known.query === request.query && known.version === version) return known;
    const page = await search("hybrid", signal).finally(() => (hasAnswered ||= !signal.aborted));
    if (!isReviewed(page)) return page;
    return { ...page, impact: await engine.query.impact({ target: request.query }, signal) };
  });
});

// New vectors and edits reorder the hits unasked. That waits while the pointer is at work.
effect(() => {
  const [next, { value }] = [newest.value, shown.peek()];
  const isRenewal = value && value.query === next.value?.query && value.top === next.value.top;
  shown.value = isRenewal && isAiming.value ? { ...next, value } : next;
});

/** A review is always whole, so a diff with a filter gets plain hits. */
function isReviewed({ kind, filters }: SearchResponse): boolean {
  return kind === "diff" && filters.length === 0;
}

function clear(): void {
  early.clear();
  latest.clear();
}

/** A hit that is the same object as before is not drawn again. */
function withKnownHits(page: Page): Page {
  const known = new Map(hits.peek().map((hit) => [JSON.stringify({ ...hit, score: 0 }), hit]));
  const same = page.hits.map((hit) => known.get(JSON.stringify({ ...hit, score: 0 })) ?? hit);
  return { ...page, hits: same };
}

export function holdStill(): void {
  isAiming.value = true;
  clearTimeout(aimingTimer);
  aimingTimer = window.setTimeout(() => (isAiming.value = false), AIMING_MILLISECONDS);
}

/** Resolves once the hits are those of what was last asked. */
export function whenAnswered(): Promise<void> {
  return new Promise((resolve) => {
    const stop = answer.subscribe(({ pending }) => {
      if (pending) return;
      queueMicrotask(() => stop());
      resolve();
    });
  });
}

/** A run of keystrokes is one step in the history. */
export function typeQuery(text: string): void {
  const isTyping = isSearching.value && text.trim() && !place.value.file;
  startSearch(text, isTyping ? amend : go);
}

export function searchFor(text: string): void {
  startSearch(text, go);
}

function startSearch(text: string, move: typeof go): void {
  batch(() => {
    stateOf(text).value = UNTOUCHED;
    keptScroll(nameOfList(text)).value = 0;
    move({ query: text, file: null, lines: null });
  });
}

export function showMore(): void {
  changeList({ top: afterNextPage(shown.value.value?.top ?? FIRST_PAGE) });
}

export function changeList(changes: Partial<ListState>): void {
  shownState.value.value = { ...listState.value, ...changes };
}

export function nameOfList(text: string): string {
  return `hits of ${text}`;
}

function stateOf(text: string) {
  return kept(nameOfList(text), UNTOUCHED);
}

function quickestWay(): Using {
  return (engine.status.peek()?.lines ?? 0) > MANY_LINES ? "keyword" : "instant";
}
