import { go, openFile, view } from "../place";
import { chatOpen, closeChat, dialog, drawerOpen } from "./panels";

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";
export const SEARCH_BOX_ID = "search-box";

export function focusSearch({ select = false } = {}): void {
  const box = document.getElementById(SEARCH_BOX_ID);
  if (!(box instanceof HTMLTextAreaElement)) return;
  box.focus();
  if (select) box.select();
}

export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

function actionFor(event: KeyboardEvent): (() => void) | null {
  const isCommand = event.ctrlKey || event.metaKey;
  if (isCommand && !event.altKey && !event.shiftKey && event.key.toLowerCase() === "k") {
    return () => (dialog.value = dialog.value === "palette" ? null : "palette");
  }
  if (isCommand || document.querySelector("dialog[open]")) return null;
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return null;
  if (event.key === "Escape") return () => stepBack(target);
  if (target.matches("input, textarea, select")) return null;
  if (event.key === "/") return () => focusSearch({ select: true });
  if (event.key === "?") return () => (dialog.value = "help");
  return null;
}

/** Closes the innermost thing that is open. */
function stepBack(focused: Element): void {
  if (drawerOpen.value) drawerOpen.value = false;
  else if (chatOpen.value && focused.closest(".chat-pane")) closeChat();
  else if (openFile.value) go({ file: null, lines: null });
  else if (view.value) go({ view: null });
  focusSearch();
}
