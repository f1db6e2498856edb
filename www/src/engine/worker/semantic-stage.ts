/** Embeds the texts that have no vector yet. It needs no folder, and can stop at any point. */
import { forEachConcurrently, unlessAborted } from "../concurrency";
import type { Context } from "./context";
import type { Embedder } from "./embedders";
import type { OpenProject } from "./open-project";

/** The page draws a large project's first view before the workers take every core. */
const MANY_TEXTS = 20_000;
const FIRST_VIEW_MS = 2000;

export async function embedTexts(
  context: Context,
  project: OpenProject,
  embedder: Embedder,
  signal: AbortSignal,
): Promise<void> {
  const { index } = project;
  const { texts: total, embedded } = index.status();
  if (embedded === total) return;
  await embedder.prepare(signal);

  function* batches() {
    while (!signal.aborted) {
      const batch = index.takeTexts(embedder.batchSize, embedder.isRemote);
      if (!batch) return;
      yield batch;
    }
  }
  let done = embedded;
  context.progress.show("embedding", done, total);
  if (total - embedded > MANY_TEXTS) {
    await unlessAborted(new Promise((resolve) => setTimeout(resolve, FIRST_VIEW_MS)), signal);
  }
  try {
    await forEachConcurrently(batches(), embedder.lanes, async (batch) => {
      try {
        index.addVectors(batch, await embedder.embed(batch.texts, signal));
      } catch (error) {
        index.releaseTexts(batch);
        throw error;
      }
      context.progress.show("embedding", (done += batch.texts.length), total);
      await project.storeIfDue();
    });
  } finally {
    await project.store();
  }
  signal.throwIfAborted();
}
