import { X } from "lucide";
import { useState } from "preact/hooks";
import { engine } from "../engine";
import { IconButton, Notice, type Tone } from "../ui";

const LISTED_WARNINGS = 3;

/** Says what a change of settings set going, and what the last refresh could not read. */
export function Remarks() {
  return (
    <>
      <Dismissible tone="info" text={engine.settingsNotice.value} />
      <Dismissible tone="warning" text={firstFew(engine.status.value?.warnings ?? [])} />
    </>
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
