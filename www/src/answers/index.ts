/** Answers from the engine that renew themselves as the index changes. */
import { computed } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { engine } from "../engine";
import { type Answer, LatestAnswer } from "./latest";

export { type Answer, LatestAnswer };

export const projectId = computed(() => engine.project.value?.id ?? null);

/** The open project's id, once it can be searched. */
export const searchable = computed(() => (engine.ready.value === "none" ? null : projectId.value));

let settledRevision = 0;

/** Changes with the files and the call graph, but not with each batch of vectors. */
export const contentVersion = computed(() => {
  const stage = engine.progress.value?.stage;
  if (stage !== "embedding" && stage !== "model") settledRevision = engine.revision.value;
  return `${engine.project.value?.refreshedAt} ${settledRevision}`;
});

/** Asks whenever `key`, which stands for the question, or the code changes. Null asks nothing. */
export function useAnswer<Value>(key: string | null, ask: () => Promise<Value>): Answer<Value> {
  const latest = useMemo(() => new LatestAnswer<Value>(), []);
  const project = searchable.value;
  useLayoutEffect(() => {
    if (key === null || project === null) latest.clear();
    else latest.ask(`${project} ${key}`, ask);
  }, [key, project, contentVersion.value]);
  return latest.answer.value;
}
