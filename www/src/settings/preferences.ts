/** Choices that hold for every project. Each is a string in `localStorage`. */
import { effect, type Signal, signal } from "@preact/signals";

export const theme = preference("theme", ["system", "light", "dark"]);
export const snippetForm = preference("snippets", ["body", "signature"]);
export const editor = preference("editor", ["vscode", "cursor", "vscodium", "zed", "idea"]);
export const webMcp = preference("webmcp", ["off", "on"]);
export const contextBudget = preference("context-budget", ["8000", "2000", "32000", "100000"]);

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
function preference<const Value extends string>(
  name: string,
  values: [Value, ...Value[]],
): Signal<Value> {
  const key = `dowse.${name}`;
  const read = () => {
    const stored = withStorage((storage) => storage.getItem(key));
    return values.find((value) => value === stored) ?? values[0];
  };
  const chosen = signal(read());
  chosen.subscribe((value) => {
    if (value !== read()) withStorage((storage) => storage.setItem(key, value));
  });
  addEventListener("storage", (event) => {
    if (event.key === key) chosen.value = read();
  });
  return chosen;
}

/** Where storage is blocked or full, a choice lasts as long as the tab. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
