/** What is open around the current place. None of it is in the URL. */
import { signal } from "@preact/signals";

export type DialogName = "settings" | "projects" | "palette" | "help";
export type SettingsSection = "provider" | "project" | "models" | "general";

export const dialog = signal<DialogName | null>(null);
export const settingsSection = signal<SettingsSection>("provider");
export const chatOpen = signal(false);
/** On a narrow screen, whether the file tree covers the page. */
export const drawerOpen = signal(false);

export function openSettings(section: SettingsSection = "provider"): void {
  settingsSection.value = section;
  dialog.value = "settings";
}

export function closeDialog(): void {
  dialog.value = null;
}
