/** Keeps the current place and the browser's history in step. */
import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { formatFragment, NOWHERE, parseFragment, type Place } from "./fragment";

/** A longer query, such as a pasted diff, is kept in the history entry and not in its URL. */
const LONGEST_QUERY_IN_URL = 2000;
/** Browsers refuse history changes as frequent as keystrokes. */
const AMEND_MILLISECONDS = 350;

const current = signal(readLocation());
let pendingAmendment: number | undefined;
let isFromHistory = true;

export const place: ReadonlySignal<Place> = current;
export const query = computed(() => current.value.query);
export const isSearching = computed(() => query.value.trim() !== "");
export const openFile = computed(() => current.value.file);
export const openLines = computed(() => current.value.lines);
export const view = computed(() => current.value.view);
export const placeProject = computed(() => current.value.project);

/** Moves to a place that Back returns from. */
export function go(changes: Partial<Place>): void {
  const before = current.peek();
  const after = { ...before, ...changes };
  isFromHistory = false;
  flush();
  write(formatFragment(before) === formatFragment(after) ? "replaceState" : "pushState", after);
  current.value = after;
}

/** Changes the current place without a new step in the history. */
export function amend(changes: Partial<Place>): void {
  isFromHistory = false;
  current.value = { ...current.peek(), ...changes };
  if (pendingAmendment !== undefined) return;
  write("replaceState", current.peek());
  pendingAmendment = window.setTimeout(flush, AMEND_MILLISECONDS);
}

/** Whether the user came to this place by Back, Forward or a reload. */
export function hasReturned(): boolean {
  return isFromHistory;
}

export function hrefOf(changes: Partial<Place>): string {
  return formatFragment({ ...NOWHERE, project: placeProject.value, ...changes });
}

export function codePlace(path: string, line?: number, endLine = line): Partial<Place> {
  return { file: path, lines: line && endLine ? { start: line, end: endLine } : null, view: null };
}

/** Shows a file of the open project, with the given lines marked. */
export function openCode(path: string, line?: number, endLine?: number): void {
  go(codePlace(path, line, endLine));
}

export const OVERVIEW = {
  query: "",
  file: null,
  lines: null,
  view: null,
  of: null,
} satisfies Partial<Place>;

function flush(): void {
  if (pendingAmendment === undefined) return;
  forgetAmendment();
  write("replaceState", current.peek());
}

function forgetAmendment(): void {
  clearTimeout(pendingAmendment);
  pendingAmendment = undefined;
}

function write(method: "pushState" | "replaceState", next: Place): void {
  const isLong = next.query.length > LONGEST_QUERY_IN_URL;
  const fragment = formatFragment(isLong ? { ...next, query: "" } : next);
  const url = fragment === "#" ? location.pathname + location.search : fragment;
  history[method](isLong ? next.query : null, "", url);
}

function readLocation(): Place {
  const found = parseFragment(location.hash);
  const longQuery: unknown = history.state;
  return typeof longQuery === "string" ? { ...found, query: longQuery } : found;
}

addEventListener("popstate", () => {
  forgetAmendment();
  isFromHistory = true;
  current.value = readLocation();
});
addEventListener("beforeunload", flush);
