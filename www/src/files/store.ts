/** The open project's files, fetched once for the tree, the map and the list of what is missing. */
import { computed, effect } from "@preact/signals";
import { contentVersion, LatestAnswer, searchable } from "../answers";
import { engine, type FileRow } from "../engine";
import { buildTree } from "./tree";

const COLOURED_LANGUAGES = 6;

const latest = new LatestAnswer<FileRow[]>();

effect(() => {
  void searchable.value;
  latest.clear();
});

effect(() => {
  void contentVersion.value;
  if (searchable.value !== null) latest.ask(searchable.value, () => engine.query.files());
});

export const filesError = computed(() => latest.answer.value.error);
export const files = computed(() => latest.answer.value.value);
const indexed = computed(() => files.value?.filter((file) => file.status === "indexed"));
export const skipped = computed(
  () => files.value?.filter((file) => file.status === "skipped") ?? [],
);
export const tree = computed(() => (indexed.value ? buildTree(indexed.value) : null));

const largestLanguages = computed(() => {
  const lines = new Map<string | null | undefined, number>();
  for (const file of indexed.value ?? []) {
    lines.set(file.language, (lines.get(file.language) ?? 0) + file.lines);
  }
  lines.delete("text");
  const largestFirst = [...lines].sort((a, b) => b[1] - a[1]);
  return largestFirst.slice(0, COLOURED_LANGUAGES).map(([language]) => language);
});

/** A CSS colour that stands for a language throughout this project. */
export function colourOf(language: string): string {
  const rank = largestLanguages.value.indexOf(language);
  return `var(--series-${rank < 0 ? "other" : rank})`;
}
