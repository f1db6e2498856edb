/** The ways to hand over a project besides a drop. Each needs a user's gesture. */
import { engine } from "../engine";
import { toast } from "../ui";

export function chooseFolder(): void {
  if (engine.canPickFolder) void engine.pickFolder();
  else showFileInput({ webkitdirectory: true });
}

/** Loose files, a zip or an export. */
export function chooseFiles(): void {
  showFileInput({ multiple: true });
}

export function refreshProject(): void {
  if (engine.folderAccess.value !== "none") void engine.refresh();
  else toast("To refresh, drop the folder or zip on this page again. Only what changed is redone.");
}

/** After a change of which files count. A folder that is being watched is read again anyway. */
export function applyFileRules(): void {
  const access = engine.folderAccess.value;
  if (access === "on-request") void engine.refresh();
  if (access === "none")
    toast("Saved. To add any files, drop the folder or zip on this page again.");
}

/** Safari forgets an input that nothing refers to while its picker is open. */
let input: HTMLInputElement;

function showFileInput(options: { webkitdirectory: true } | { multiple: true }): void {
  input = Object.assign(document.createElement("input"), { type: "file", ...options });
  input.addEventListener("change", () => void engine.addFiles([...(input.files ?? [])]));
  input.click();
}
