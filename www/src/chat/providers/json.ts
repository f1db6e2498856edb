/** Reading JSON whose shape is somebody else's to choose. */

export function field(value: unknown, name: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, name) : undefined;
}

export function listAt(value: unknown, name: string): unknown[] {
  const list = field(value, name);
  return Array.isArray(list) ? list : [];
}

export function stringsAt(list: unknown[], name: string): string[] {
  return list.map((item) => field(item, name)).filter((value) => typeof value === "string");
}

/** The first of `values` that is a count above zero. */
export function countAmong(values: unknown[]): number | undefined {
  return values.find((value): value is number => Number.isInteger(value) && Number(value) > 0);
}

export function parseOr(text: string, otherwise: unknown): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return otherwise;
  }
}
