/** API keys, each filed under the base URL that it was typed for, and sent to no other. */
import { field } from "../providers/json";
import type { Connection, Endpoint } from "../providers/types";
import { read, type Store, write } from "./storage";

const NAME = "dowse.keys";

export interface Key {
  key: string;
  /** Whether it outlives the tab. */
  remember: boolean;
}

export function keyFor(baseUrl: string): Key {
  const inTab = keysIn("sessionStorage")[baseUrl];
  const remembered = keysIn("localStorage")[baseUrl];
  return { key: inTab ?? remembered ?? "", remember: !inTab && Boolean(remembered) };
}

export function saveKey(baseUrl: string, { key, remember }: Key): void {
  const put = (store: Store, wanted: boolean) => {
    const keys = { ...keysIn(store), [baseUrl]: key };
    if (!wanted || !key) delete keys[baseUrl];
    write(store, NAME, { version: 1, keys });
  };
  put("localStorage", remember);
  put("sessionStorage", !remember);
}

export function connectionTo({ provider, baseUrl, model }: Endpoint): Connection {
  return { provider, baseUrl, model, key: keyFor(baseUrl).key };
}

function keysIn(store: Store): Record<string, string> {
  const keys = Object.entries(field(read(store, NAME), "keys") ?? {});
  return Object.fromEntries(keys.filter(([, key]) => typeof key === "string"));
}
