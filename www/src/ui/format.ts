let numbers: Intl.NumberFormat | undefined;

export function number(value: number): string {
  return (numbers ??= new Intl.NumberFormat("en")).format(value);
}

/** `count(2, "file")` is "2 files". */
export function count(value: number, one: string, many = `${one}s`): string {
  return `${number(value)} ${value === 1 ? one : many}`;
}

export function bytes(value: number): string {
  const units = ["B", "KB", "MB", "GB"];
  let [amount, unit] = [value, 0];
  for (; amount >= 999.5 && unit < units.length - 1; unit++) amount /= 1000;
  return `${amount.toFixed(unit > 0 && amount < 9.95 ? 1 : 0)} ${units[unit]}`;
}

export function duration(seconds: number): string {
  if (seconds < 59.5) return `${Math.max(1, Math.round(seconds))} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const AGE_UNITS = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** How long ago `time` was, in milliseconds since 1970. */
export function age(time: number): string {
  const seconds = (Date.now() - time) / 1000;
  const unit = AGE_UNITS.find(([, length]) => seconds >= length);
  return unit ? `${count(Math.floor(seconds / unit[1]), unit[0])} ago` : "just now";
}

/** The folder, with its final `/`, and the name. */
export function splitPath(path: string): [folder: string, name: string] {
  const cut = path.lastIndexOf("/") + 1;
  return [path.slice(0, cut), path.slice(cut)];
}
