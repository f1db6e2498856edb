/** Reads, parses, links and stores a project's files. */
import { forEachConcurrently, unlessAborted } from "../concurrency";
import { messageOf, problemOf } from "../failure";
import type { FileToParse, Module } from "../pool/pool.worker";
import {
  batchBytes,
  type Listing,
  needsHead,
  packOf,
  type PendingFile,
  type Walked,
} from "../wasm/engine/module";
import type { Context } from "./context";
import { runJobs } from "./jobs";
import type { OpenProject } from "./open-project";
import { nothingToIndex, type Source } from "./sources";

/** For one file. The largest real ones take a few seconds. */
const PATIENCE_SECONDS = 45;
const HEAD_BYTES = 256;
const FILES_IN_BATCH = 400;
/** Less is not worth a second worker's start. */
const SMALLEST_BATCH_BYTES = 64 << 10;

interface Batch {
  pack: string;
  files: PendingFile[];
}

/** A first build stores as it goes. A refresh stores once, so that it cannot cost the old index. */
export async function readFiles(
  context: Context,
  project: OpenProject,
  source: Source,
  { listing, settings }: Walked,
  onStored: () => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const isFirstBuild = project.ready === "none";
  await accountForHidden(listing, project, source);
  const pending = project.index.beginRefresh(listing);
  const ownMode = settings.chunk_mode ?? null;
  project.record = { ...project.record, ownMode };
  project.applySettings();
  if (isFirstBuild) await project.store({ ownMode, paused: false });
  await onStored();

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
    project.index.addBatch(await parse(context, pack, toParse, signal));
    context.progress.show("parsing", (done += files.length), pending.length);
    if (isFirstBuild) await project.storeIfDue();
  });

  if (project.index.fileCount() === 0) throw nothingToIndex(source.name, project.index.skipped());
  context.progress.show("linking");
  // The parsers' memory goes back before linking and embedding need theirs.
  if (batches.length > context.pool.size) context.pool.release();
  await runJobs(context, project, signal, () => project.index.ready() === "none");
  await project.store({ ownMode, paused: false, refreshedAt: Date.now() });
}

/** A kept handle does not show names such as `aux.c`. They must not just disappear. */
async function accountForHidden(listing: Listing, project: OpenProject, source: Source) {
  const seen = new Set([...listing.files, ...listing.skipped].map(({ path }) => path));
  const unread = project.index.skipped().filter(({ cause }) => cause === "unreadable");
  const known = [...project.index.paths(), ...unread.map(({ path }) => path)];
  const reason = "unreadable: the browser shows this name only when the folder is dropped";
  for (const path of await source.hidden(known.filter((path) => !seen.has(path)))) {
    listing.skipped.push({ path, folder: false, cause: "unreadable", reason });
  }
}

/** Cuts the files into batches that each need one grammar pack. */
async function plan(pending: PendingFile[], source: Source, workers: number): Promise<Batch[]> {
  const unclear = pending.map(({ entry }) => entry.path).filter((path) => needsHead(path));
  const heads = new Map(
    (await source.read(unclear, HEAD_BYTES)).map((head, at) => [unclear[at], head]),
  );
  const packs = pending.map(({ entry }) => {
    const head = heads.get(entry.path);
    return packOf(entry.path, typeof head === "string" ? undefined : head);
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
        culprit.content = cause;
      } else {
        culprit.fallback = cause;
      }
    }
  }
}
