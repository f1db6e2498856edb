/** Parses files on the pool, whether they come from a folder or from the index itself. */
import { forEachConcurrently, unlessAborted } from "../concurrency";
import { messageOf, problemOf } from "../failure";
import type { FileToParse, Module } from "../pool/pool.worker";
import {
  batchBytes,
  needsHead,
  packOf,
  type PendingFile,
  type ProjectIndex,
} from "../wasm/engine/module";
import type { Context } from "./context";
import type { Source } from "./sources";

/** For one file. The largest real ones take a few seconds. */
const PATIENCE_SECONDS = 45;
const HEAD_BYTES = 4096;
const FILES_IN_BATCH = 400;
/** Less is not worth a second worker's start. */
const SMALLEST_BATCH_BYTES = 64 << 10;

type Reader = Pick<Source, "read">;

interface Batch {
  pack: string;
  files: PendingFile[];
}

/** Hands each batch to `take`. */
export async function parseFiles(
  context: Context,
  pending: PendingFile[],
  source: Reader,
  take: (batch: Uint8Array) => Promise<void> | void,
  signal: AbortSignal,
): Promise<void> {
  let done = 0;
  context.progress.show("parsing", done, pending.length);
  const batches = await plan(pending, source, context.pool.size);
  // All packs download at once. A failure shows when its batch comes up.
  for (const pack of new Set(batches.map(({ pack }) => pack))) context.module(pack).catch(() => {});

  // One lane more than there are workers reads ahead.
  await forEachConcurrently(batches, context.pool.size + 1, async ({ pack, files }) => {
    signal.throwIfAborted();
    const contents = await source.read(files.map(({ entry }) => entry.path));
    const toParse = files.map((file, place) => ({ file, content: contents[place] ?? "" }));
    await take(await parse(context, pack, toParse, signal));
    context.progress.show("parsing", (done += files.length), pending.length);
  });
  // The parsers' memory goes back before linking and embedding need theirs.
  if (batches.length > context.pool.size) context.pool.release();
}

/**
 * Parses the files that `index` holds as text alone, and says whether there were any. If that fails,
 * the index is freed: it would answer queries from a part of its files.
 */
export async function rebuild(
  context: Context,
  index: ProjectIndex,
  signal = new AbortController().signal,
): Promise<boolean> {
  const unparsed = index.unparsed();
  try {
    const files = unparsed.files();
    if (files.length === 0) return false;
    const read = (paths: string[], most?: number) =>
      Promise.resolve(paths.map((path) => unparsed.text(path).slice(0, most)));
    const take = (batch: Uint8Array) => index.addBatch(batch);
    await parseFiles(context, files, { read }, take, signal);
    return true;
  } catch (error) {
    index.free();
    throw error;
  } finally {
    unparsed.free();
  }
}

/** Cuts the files into batches that each need one grammar pack. */
async function plan(pending: PendingFile[], source: Reader, workers: number): Promise<Batch[]> {
  const unclear = pending.map(({ entry }) => entry.path).filter((path) => needsHead(path));
  const heads = new Map(
    (await source.read(unclear, HEAD_BYTES)).map((head, at) => [unclear[at], head]),
  );
  const packs = pending.map(({ entry }) => {
    const head = heads.get(entry.path);
    return packOf(entry.language, entry.path, typeof head === "string" ? undefined : head);
  });
  const anyPack = packs.find((pack) => pack !== undefined) ?? "web";

  const total = pending.reduce((sum, { entry }) => sum + entry.size, 0);
  const limit = Math.min(batchBytes(), Math.max(SMALLEST_BATCH_BYTES, total / workers / 4));
  const batches: Batch[] = [];
  const filling = new Map<string, { files: PendingFile[]; bytes: number }>();
  for (const [place, file] of pending.entries()) {
    const pack = `parser-${packs[place] ?? anyPack}`;
    let batch = filling.get(pack);
    if (!batch || batch.bytes >= limit || batch.files.length >= FILES_IN_BATCH) {
      filling.set(pack, (batch = { files: [], bytes: 0 }));
      batches.push({ pack, files: batch.files });
    }
    batch.files.push(file);
    batch.bytes += file.entry.size;
  }
  return batches;
}

/** A file that takes its worker down is tried again as plain text, and after that left out. */
async function parse(context: Context, pack: string, files: FileToParse[], signal: AbortSignal) {
  const module: Module = await unlessAborted(context.module(pack), signal);
  for (let blameless = 0; ;) {
    let step = -1;
    try {
      const options = { signal, patience: PATIENCE_SECONDS, onStep: (at: number) => (step = at) };
      return await context.pool.run(({ tasks }) => tasks.parse(module, files), options);
    } catch (error) {
      if (signal.aborted || problemOf(error).cause !== "internal") throw error;
      const culprit = files[step];
      const cause = `the parser failed on it (${messageOf(error)})`;
      if (!culprit || typeof culprit.content === "string") {
        if (++blameless > 1) throw error;
      } else if (culprit.fallback) {
        // The index may hold the only copy of this text.
        if (culprit.file.stored) throw error;
        culprit.content = cause;
      } else {
        culprit.fallback = cause;
      }
    }
  }
}
