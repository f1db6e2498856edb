/** What is open around the current place. None of it is in the URL. */
import { computed, signal } from "@preact/signals";
import type { SymbolInfo } from "../engine";
import { isSearching, place } from "../place";

export type DialogName = "settings" | "projects" | "palette" | "help" | "import";
export type SettingsSection = "provider" | "project" | "models" | "general";

export const dialog = signal<DialogName | null>(null);
export const settingsSection = signal<SettingsSection>("provider");
export const chatOpen = signal(false);
/** The symbol whose call graph is shown. */
export const graphRoot = signal<SymbolInfo | null>(null);

const narrow = matchMedia("(width < 900px)");
const isNarrow = signal(narrow.matches);
narrow.addEventListener("change", () => (isNarrow.value = narrow.matches));

/** The file tree covers a narrow screen, and gives way to hits, so each case has its own choice. */
const treeChoices = { narrow: signal(false), searching: signal(false), browsing: signal(true) };
const treeChoice = computed(
  () => treeChoices[isNarrow.value ? "narrow" : isSearching.value ? "searching" : "browsing"],
);

export const treeOpen = computed(() => treeChoice.value.value);
export const treeCoversPage = computed(() => isNarrow.value && treeOpen.value);

export function toggleTree(): void {
  treeChoice.value.value = !treeOpen.value;
  if (treeCoversPage.value) closeChat();
}

export function openSettings(section: SettingsSection = "provider"): void {
  settingsSection.value = section;
  dialog.value = "settings";
}

export function closeChat(): void {
  chatOpen.value = false;
}

export function closeDialog(): void {
  dialog.value = null;
}

/** Where the chat or the tree covers the code, moving to another place uncovers it. */
place.subscribe(() => {
  treeChoices.narrow.value = false;
  graphRoot.value = null;
  if (isNarrow.peek()) closeChat();
});
