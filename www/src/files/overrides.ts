/** The paths that the user has included against the rules. */
import { computed, signal } from "@preact/signals";
import { projectId } from "../answers";
import { engine } from "../engine";
import { changeFileRules } from "../intake/pickers";

/** What was asked for and may not be stored yet, so that quick clicks add up. */
const asked = signal<{ project: string | null; paths: string[] } | null>(null);

export const overrides = computed(() =>
  asked.value?.project === projectId.value
    ? asked.value.paths
    : (engine.project.value?.settings.force ?? []),
);

export const overridesArePending = computed(() => asked.value !== null);

export async function setOverride(path: string, isWanted: boolean): Promise<void> {
  const others = overrides.value.filter((other) => other !== path);
  const mine = { project: projectId.value, paths: isWanted ? [...others, path] : others };
  asked.value = mine;
  await changeFileRules({ force: mine.paths });
  if (asked.value === mine) asked.value = null;
}
