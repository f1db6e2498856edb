import { type Signal, signal } from "@preact/signals";

/** A signal kept in `localStorage` and shared by all tabs. `accept` makes sense of what is there. */
export function remembered<Value extends string | number>(
  name: string,
  accept: (stored: string | null) => Value,
): Signal<Value> {
  const key = `dowse.${name}`;
  const read = () => accept(withStorage((storage) => storage.getItem(key)));
  const chosen = signal(read());
  chosen.subscribe((value) => {
    if (value !== read()) withStorage((storage) => storage.setItem(key, `${value}`));
  });
  addEventListener("storage", (event) => {
    if (event.key === key) chosen.value = read();
  });
  return chosen;
}

/** Where storage is blocked or full, a value lasts as long as the tab. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
