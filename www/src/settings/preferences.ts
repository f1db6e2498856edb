/** Choices that hold for every project. */
import { effect } from "@preact/signals";
import { remembered } from "../ui/remembered";

export const theme = oneOf("theme", ["system", "light", "dark"]);
export const snippetForm = oneOf("snippets", ["body", "signature"]);
export const editor = oneOf("editor", ["vscode", "cursor", "vscodium", "zed", "idea"]);
export const webMcp = oneOf("webmcp", ["off", "on"]);
export const contextBudget = oneOf("context-budget", ["8000", "2000", "32000", "100000"]);

export function applyTheme(): void {
  effect(() => {
    document.documentElement.dataset.theme = theme.value;
  });
}

export function switchTheme(): void {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const isDark = theme.value === "system" ? systemIsDark : theme.value === "dark";
  theme.value = isDark ? "light" : "dark";
}

/** The first of `values` is the default. */
function oneOf<const Value extends string>(name: string, values: [Value, ...Value[]]) {
  return remembered(name, (stored) => values.find((value) => value === stored) ?? values[0]);
}
