import { searchable } from "../answers";
import { go, openFile, view } from "../place";
import { requestOfViewer } from "../reader/requests";
import { searchFor } from "../search/store";
import { chatOpen, closeChat, dialog, toggleTree, treeCoversPage } from "./panels";

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";
export const SEARCH_BOX_ID = "search-box";

const FIELDS = "input, textarea, select";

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
  addEventListener("paste", searchForPasted, { capture: true });
}

function actionFor(event: KeyboardEvent): (() => void) | null {
  const isCommand = event.ctrlKey || event.metaKey;
  const command = isCommand && !event.altKey && !event.shiftKey && event.key.toLowerCase();
  if (command === "k") return () => (dialog.value = dialog.value === "palette" ? null : "palette");
  const target = targetOnPage(event);
  if (!target) return null;
  // The browser's own search sees only the lines in sight.
  if (command === "f" && openFile.value && !target.closest(".chat-pane")) {
    return () => (requestOfViewer.value = "find");
  }
  if (isCommand) return null;
  if (event.key === "Escape") return () => stepBack(target);
  if (target.matches(FIELDS)) return null;
  if (event.key === "/") return () => focusSearch({ select: true });
  if (event.key === "?") return () => (dialog.value = "help");
  return null;
}

/** A trace or a diff can be pasted anywhere that takes no text itself. */
function searchForPasted(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData("text/plain").replaceAll("\r\n", "\n");
  const target = targetOnPage(event);
  if (!text?.trim() || !searchable.value || !target || target.matches(FIELDS)) return;
  event.preventDefault();
  searchFor(text);
  focusSearch();
}

/** Null while a dialog is open, since that has its own keys. */
function targetOnPage(event: Event): Element | null {
  const [target] = event.composedPath();
  return target instanceof Element && !document.querySelector("dialog[open]") ? target : null;
}

/** Closes the innermost thing that is open. */
function stepBack(focused: Element): void {
  if (treeCoversPage.value) toggleTree();
  else if (chatOpen.value && focused.closest(".chat-pane")) closeChat();
  else if (openFile.value) go({ file: null, lines: null });
  else if (view.value) go({ view: null });
  focusSearch();
}
