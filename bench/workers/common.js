export async function bytesOf(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

export const jsonOf = async (path) => JSON.parse(new TextDecoder().decode(await bytesOf(path)));

/** Where the build put one of the site's large files. */
export async function published(name) {
  return `/www/public/${(await jsonOf("/www/engine/src/wasm/downloads.json"))[name].path}`;
}

/** Milliseconds. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Groups items of like length, with at most `budget` tokens in a group once it is padded. */
export function sortedBatches(items, lengthOf, budget) {
  const sorted = items.toSorted((a, b) => lengthOf(b) - lengthOf(a));
  const batches = [];
  while (sorted.length > 0) {
    batches.push(sorted.splice(0, Math.max(1, Math.floor(budget / lengthOf(sorted[0])))));
  }
  return batches;
}
