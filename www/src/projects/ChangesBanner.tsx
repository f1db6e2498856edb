import { signal } from "@preact/signals";
import { X } from "lucide";
import { useState } from "preact/hooks";
import { engine, type SymbolChange } from "../engine";
import { go, OVERVIEW, view } from "../place";
import { Button, IconButton, Notice, type Tone } from "../ui";

const LISTED_WARNINGS = 3;

const dismissed = signal<SymbolChange[] | null>(null);

/** Says what the last refresh or change of settings did, and what it could not read. */
export function ChangesBanner() {
  return (
    <>
      <Dismissible tone="info" text={engine.settingsNotice.value} />
      <Dismissible tone="warning" text={firstFew(engine.status.value?.warnings ?? [])} />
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

function Dismissible({ tone, text }: { tone: Tone; text: string | null }) {
  const [dismissedText, dismiss] = useState<string | null>(null);
  if (!text || text === dismissedText) return null;
  const close = <IconButton small icon={X} label="Dismiss" onClick={() => dismiss(text)} />;
  return (
    <Notice tone={tone} actions={close}>
      {text}
    </Notice>
  );
}

function firstFew(warnings: string[]): string {
  const more = warnings.length - LISTED_WARNINGS;
  return warnings.slice(0, LISTED_WARNINGS).join("\n") + (more > 0 ? `\nAnd ${more} more.` : "");
}

export function describeChanges(changes: SymbolChange[]): string {
  const counts = (["added", "changed", "removed"] as const).flatMap((kind) => {
    const count = changes.filter(({ change }) => change === kind).length;
    return count > 0 ? `${count} ${kind}` : [];
  });
  return counts.join(", ") || "nothing changed";
}
