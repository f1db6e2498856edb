/** Decides whether a folder is a stored project or a new one. */
import { unlessAborted } from "../concurrency";
import { problemOf } from "../failure";
import { type Overrides, ProjectIndex, type Walked } from "../wasm/engine/module";
import type { Context } from "./context";
import { OpenProject } from "./open-project";
import { listRecords, newRecord } from "./project-record";

/** The least share of paths that two versions of one project have in common. */
const SAME_PROJECT = 0.5;

/** The project to refresh, which may be `current` or a new one. Null if the user backs out. */
export async function recognise(
  context: Context,
  name: string,
  walk: (overrides: Overrides) => Promise<Walked>,
  current: OpenProject | null,
  signal: AbortSignal,
): Promise<OpenProject | null> {
  const candidates: OpenProject[] = [];
  let chosen: OpenProject | null = null;
  try {
    for (const record of await listRecords(context)) {
      if (record.sourceName !== name) continue;
      const isOpen = record.id === current?.record.id;
      const project = isOpen
        ? current
        : await OpenProject.read(context, record, signal).catch(unusable);
      if (project) candidates.push(project);
    }
    const matches = [];
    for (const project of candidates) {
      matches.push({ project, ...compare(project, await walk(project.record.settings)) });
    }
    const [best] = matches.sort((a, b) => b.likeness - a.likeness);
    let choice = best ? "refresh" : "add";
    if (best && best.likeness < SAME_PROJECT) {
      const { project, sharedPaths, totalPaths } = best;
      const answer = context.page.ask({ project: project.record, sharedPaths, totalPaths });
      choice = await unlessAborted(answer, signal).finally(() => void context.page.ask(null));
    }
    if (choice === "add")
      chosen = new OpenProject(context, newRecord(name), new ProjectIndex(), false);
    if (choice === "refresh") chosen = best?.project ?? null;
    return chosen;
  } finally {
    for (const project of candidates)
      if (project !== chosen && project !== current) project.close();
  }
}

function compare(project: OpenProject, { listing }: Walked) {
  const stored = new Set(project.index.paths());
  const sharedPaths = listing.files.filter(({ path }) => stored.has(path)).length;
  const totalPaths = listing.files.length;
  // A build that broke off has yet to see some of its own files.
  const comparable = Math.max(sharedPaths, totalPaths - project.status.pending_files);
  const likeness = stored.size === 0 ? 1 : (2 * sharedPaths) / (stored.size + comparable);
  return { sharedPaths, totalPaths, likeness };
}

/** A newer Dowse's project is left as it is, and the folder becomes another. */
function unusable(error: unknown): null {
  if (problemOf(error).cause !== "newer-format") throw error;
  return null;
}
