/** Reads, parses, links and stores a project's files. */
import type { Listing, Walked } from "../wasm/engine/module";
import type { Context } from "./context";
import { runJobs } from "./jobs";
import type { OpenProject } from "./open-project";
import { parseFiles } from "./parsing";
import { nothingToIndex, type Source } from "./sources";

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

  const take = async (batch: Uint8Array) => {
    project.index.addBatch(batch);
    if (isFirstBuild) await project.storeIfDue();
  };
  await parseFiles(context, pending, source, take, signal);

  if (project.index.fileCount() === 0) throw nothingToIndex(source.name, project.index.skipped());
  context.progress.show("linking");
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
