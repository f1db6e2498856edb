import { effect, untracked } from "@preact/signals";
import { engine, type SymbolChange } from "../engine";
import { format, toast } from "../ui";

/** Such as "2 added, 1 renamed". */
export function describeChanges(changes: SymbolChange[]): string {
  const counts = (["added", "changed", "renamed", "removed"] as const).flatMap((kind) => {
    const count = changes.filter(({ change }) => change === kind).length;
    return count > 0 ? `${format.number(count)} ${kind}` : [];
  });
  return counts.join(", ");
}

/** Answers each refresh that the user asked for, even if it found nothing. */
export function reportRefreshes(): void {
  const news = () =>
    engine.changesAreSeen.value ? "nothing new" : describeChanges(engine.changes.value);
  effect(() => {
    if (engine.refreshes.value > 0) untracked(() => toast(`Refreshed: ${news()}.`));
  });
}
