/** Runs the index's long computations on the pool: linking, compaction and vector graphs. */
import { messageOf, problemOf } from "../failure";
import type { Context } from "./context";
import type { OpenProject } from "./open-project";

const PATIENCE_SECONDS = 600;

/** Goes on while there are jobs and they are `wanted`. */
export async function runJobs(
  context: Context,
  project: OpenProject,
  signal: AbortSignal,
  wanted: () => boolean,
): Promise<void> {
  const module = await context.module("engine");
  const run = (job: Uint8Array) =>
    context.pool.run(({ tasks }) => tasks.runJob(module, job), {
      signal,
      patience: PATIENCE_SECONDS,
    });
  while (wanted()) {
    signal.throwIfAborted();
    const job = project.index.nextJob();
    if (!job) return;
    const input = job.takeInput();
    let output;
    try {
      // The first worker may have failed only for the memory that its earlier tasks had taken.
      output = await run(input).catch(() => run(input));
    } catch (error) {
      if (signal.aborted || problemOf(error).cause === "download") {
        project.index.releaseJob(job);
        throw error;
      }
      project.index.giveUpJob(job, messageOf(error));
      continue;
    }
    project.index.finishJob(job, output);
    if (wanted()) await project.storeIfDue();
  }
}
