/** The page's IndexedDB from outside the engine, as plain JSON. */
import type { Page } from "@playwright/test";

export interface Row {
  key: string | string[];
  value?: unknown;
  /** In place of `value`, for a byte array. */
  base64?: string;
}

export interface Dump {
  version: number;
  stores: Record<string, Row[]>;
}

export function readDatabase(page: Page): Promise<Dump> {
  return page.evaluate(async () => {
    const result = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("dowse"));
    const stores: Record<string, Row[]> = {};
    for (const name of database.objectStoreNames) {
      const store = database.transaction(name).objectStore(name);
      const [keys, values] = await Promise.all([
        result(store.getAllKeys()),
        result(store.getAll()),
      ]);
      const rows = await Promise.all(
        values.map(async (stored, at) => {
          const value =
            stored instanceof Blob ? new Uint8Array(await stored.arrayBuffer()) : stored;
          const key = keys[at] as Row["key"];
          if (!(value instanceof Uint8Array)) return { key, value };
          return {
            key,
            base64: btoa(Array.from(value, (byte) => String.fromCharCode(byte)).join("")),
          };
        }),
      );
      stores[name] = rows.filter(({ value }) => !(value instanceof FileSystemHandle));
    }
    database.close();
    return { version: database.version, stores };
  });
}

/** Writes the rows over what is there, making the database if need be. */
export function writeDatabase(page: Page, dump: Dump): Promise<void> {
  return page.evaluate(async ({ version, stores }) => {
    const request = indexedDB.open("dowse", version);
    request.onupgradeneeded = () =>
      Object.keys(stores).forEach((name) => request.result.createObjectStore(name));
    await new Promise((resolve) => (request.onsuccess = resolve));
    const transaction = request.result.transaction(Object.keys(stores), "readwrite");
    for (const [name, rows] of Object.entries(stores)) {
      for (const { key, value, base64 } of rows) {
        const bytes = base64 && Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
        transaction.objectStore(name).put(bytes ?? value, key);
      }
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve));
    request.result.close();
  }, dump);
}

export function editBytes(row: Row, edit: (bytes: Buffer) => void): Row {
  const bytes = Buffer.from(row.base64!, "base64");
  edit(bytes);
  return { key: row.key, base64: bytes.toString("base64") };
}

interface Manifest {
  sources: string[];
  vectors: { tables: string[] }[];
  derived: { kind: string; blob: string }[];
}

/** The JSON in a manifest, between its magic and version and its checksum. */
export function manifestOf(row: Row): Manifest {
  return JSON.parse(Buffer.from(row.base64!, "base64").subarray(12, -32).toString());
}
