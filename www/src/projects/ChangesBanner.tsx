import { signal } from "@preact/signals";
import { X } from "lucide";
import { engine, type SymbolChange } from "../engine";
import { go, OVERVIEW, view } from "../place";
import { Button, IconButton, Notice } from "../ui";

const dismissed = signal<SymbolChange[] | null>(null);
const dismissedTrouble = signal("");

/** Says what the last refresh changed, and what it could not read. */
export function ChangesBanner() {
  return (
    <>
      <Trouble />
      <Summary />
    </>
  );
}

function Summary() {
  const changes = engine.changes.value;
  if (!changes || changes === dismissed.value || view.value === "changes") return null;
  const dismiss = () => (dismissed.value = changes);
  const show = () => {
    dismiss();
    go({ ...OVERVIEW, view: "changes" });
  };
  const actions = (
    <>
      {changes.length > 0 && (
        <Button small onClick={show}>
          Show changes
        </Button>
      )}
      <IconButton small icon={X} label="Dismiss" onClick={dismiss} />
    </>
  );
  return (
    <div role="status">
      <Notice tone="success" actions={actions}>
        Refreshed: {describeChanges(changes)}.
      </Notice>
    </div>
  );
}

function Trouble() {
  const { damage = [], warnings = [] } = engine.status.value ?? {};
  const all = [...damage, ...warnings];
  const more = all.length > 3 ? `\nAnd ${all.length - 3} more.` : "";
  const text = all.slice(0, 3).join("\n") + more;
  if (!text || text === dismissedTrouble.value) return null;
  const dismiss = () => (dismissedTrouble.value = text);
  return (
    <Notice
      tone="warning"
      actions={<IconButton small icon={X} label="Dismiss" onClick={dismiss} />}
    >
      {text}
    </Notice>
  );
}

export function describeChanges(changes: SymbolChange[]): string {
  const counts = (["added", "changed", "removed"] as const).flatMap((kind) => {
    const count = changes.filter(({ change }) => change === kind).length;
    return count > 0 ? `${count} ${kind}` : [];
  });
  return counts.join(", ") || "nothing changed";
}
