/** What is open around the current place. None of it is in the URL. */
import { signal } from "@preact/signals";
import type { SymbolInfo } from "../engine";
import { place } from "../place";

export type DialogName = "settings" | "projects" | "palette" | "help" | "import";
export type SettingsSection = "provider" | "project" | "models" | "general";

export const dialog = signal<DialogName | null>(null);
export const settingsSection = signal<SettingsSection>("provider");
export const chatOpen = signal(false);
/** The symbol whose call graph is shown. */
export const graphRoot = signal<SymbolInfo | null>(null);
/** On a narrow screen, whether the file tree covers the page. */
export const drawerOpen = signal(false);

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

/** Where the chat or the drawer covers the code, moving to another place uncovers it. */
place.subscribe(() => {
  drawerOpen.value = false;
  graphRoot.value = null;
  if (matchMedia("(width < 900px)").matches) chatOpen.value = false;
});
