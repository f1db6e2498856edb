/** The open project's files, fetched once for the tree, the map and the list of what is missing. */
import { computed, effect } from "@preact/signals";
import { contentVersion, LatestAnswer, searchable } from "../answers";
import { engine, type FileRow } from "../engine";
import { buildTree, type TreeNode } from "./tree";

const COLOURED_LANGUAGES = 6;

interface Files {
  rows: FileRow[];
  tree: TreeNode;
  largestLanguages: FileRow["language"][];
}

const latest = new LatestAnswer<Files>();

effect(() => {
  void searchable.value;
  latest.clear();
});

effect(() => {
  void contentVersion.value;
  if (searchable.value !== null) latest.ask(searchable.value, fetchFiles);
});

export const filesError = computed(() => latest.answer.value.error);
export const files = computed(() => latest.answer.value.value?.rows);
export const skipped = computed(
  () => files.value?.filter((file) => file.status === "skipped") ?? [],
);
export const tree = computed(() => latest.answer.value.value?.tree ?? null);

/** A CSS colour that stands for a language throughout this project. */
export function colourOf(language: string): string {
  const rank = latest.answer.value.value?.largestLanguages.indexOf(language) ?? -1;
  return `var(--series-${rank < 0 ? "other" : rank})`;
}

async function fetchFiles(): Promise<Files> {
  const rows = await engine.query.files();
  const indexed = rows.filter((file) => file.status === "indexed");
  return { rows, largestLanguages: largestLanguages(indexed), tree: await buildTree(indexed) };
}

function largestLanguages(files: FileRow[]): FileRow["language"][] {
  const lines = new Map<FileRow["language"], number>();
  for (const file of files) lines.set(file.language, (lines.get(file.language) ?? 0) + file.lines);
  lines.delete("text");
  const largestFirst = [...lines].sort((a, b) => b[1] - a[1]);
  return largestFirst.slice(0, COLOURED_LANGUAGES).map(([language]) => language);
}
