/** Short messages that need no answer. The shell shows them. */
import { signal } from "@preact/signals";

const TOAST_MILLISECONDS = 4000;

export const announcement = signal("");
export const toastText = signal<string | null>(null);
let toastTimer: ReturnType<typeof setTimeout> | undefined;

/** Says something to screen readers alone. */
export function announce(text: string): void {
  announcement.value = text;
}

/** Shows and announces a passing confirmation. */
export function toast(text: string): void {
  announce(text);
  toastText.value = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toastText.value = null), TOAST_MILLISECONDS);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
