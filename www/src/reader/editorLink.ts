export type EditorName = "vscode" | "cursor" | "vscodium" | "zed" | "idea";

/** The address at which an editor opens `path`, a file of the project in the folder `root`. */
export function editorLink(editor: EditorName, root: string, path: string, line: number): string {
  // Windows' "Copy as path" adds the quotes.
  const folder = root
    .replace(/^"(.*)"$/, "$1")
    .replaceAll("\\", "/")
    .replace(/\/+$/, "");
  const file = `${folder}/${path}`;
  if (editor === "idea") return `idea://open?file=${encodeURIComponent(file)}&line=${line}`;
  const encoded = file
    .split("/")
    .map(encodeURIComponent)
    .join("/")
    .replace(/^([a-z])%3A/i, "$1:");
  return `${editor}://file/${encoded.replace(/^\//, "")}:${line}`;
}
