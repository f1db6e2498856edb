/** JSON in the browser's simple stores, which may be switched off or full. */
import { toast } from "../../ui/messages";
import { parseOr } from "../providers/json";

export type Store = "localStorage" | "sessionStorage";

/** What could not be stored lasts until the page is closed. */
const unstored = new Map<string, unknown>();

export function read(store: Store, name: string): unknown {
  if (unstored.has(store + name)) return unstored.get(store + name);
  try {
    return parseOr(globalThis[store].getItem(name) ?? "", null);
  } catch {
    return null;
  }
}

export function write(store: Store, name: string, value: object): void {
  try {
    globalThis[store].setItem(name, JSON.stringify(value));
    unstored.delete(store + name);
  } catch {
    unstored.set(store + name, value);
    toast("The browser would not store that. It lasts until this page is closed.");
  }
}
