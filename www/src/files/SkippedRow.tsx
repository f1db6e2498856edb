import { File, Folder, FolderSearch } from "lucide";
import type { SkipCause } from "../engine";
import { CodeLink } from "../place";
import { Badge, Button, Icon, IconButton } from "../ui";
import { once } from "../ui/clicks";
import type { Fate } from "./missing";
import { overrides, overridesArePending, setOverride } from "./overrides";
import { PathLabel } from "./PathLabel";

const CAUSES: Record<SkipCause, string> = {
  ignored: "Ignored",
  binary: "Binary",
  minified: "Minified",
  generated: "Generated",
  lock_file: "Lock file",
  secret: "Secret",
  too_large: "Too large",
  unreadable: "Unreadable",
  link: "Link",
};

interface SkippedRowProps {
  row: Fate;
  onInclude: () => void;
  /** Shows what a skipped folder holds. */
  onEnter: () => void;
}

export function SkippedRow({ row, onInclude, onEnter }: SkippedRowProps) {
  const isForced = overrides.value.includes(row.path);
  const canBeForced =
    row.status !== "indexed" && row.cause !== "link" && row.cause !== "unreadable";
  const reason = reasonOf(row, isForced);
  const label = <PathLabel path={row.path} />;
  const toggle = once(isForced ? () => void setOverride(row.path, false) : onInclude);

  return (
    <div class="skipped-row row" role="listitem" aria-label={row.path}>
      <Icon of={row.folder ? Folder : File} />
      <div class="skipped-text">
        <code class="row">
          {row.status === "indexed" && !row.folder ? (
            <CodeLink path={row.path}>{label}</CodeLink>
          ) : (
            label
          )}
        </code>
        <p class="row">
          <FateBadge row={row} />
          <span class="skipped-reason muted small" title={reason}>
            {reason}
          </span>
        </p>
      </div>
      {row.folder && canBeForced && (
        <IconButton small icon={FolderSearch} label="Choose inside" onClick={onEnter} />
      )}
      {(isForced || canBeForced) && (
        <Button small class="skipped-action" onClick={toggle}>
          {isForced ? "Undo override" : "Include anyway"}
        </Button>
      )}
    </div>
  );
}

function FateBadge({ row }: { row: Fate }) {
  if (row.status === "unknown") return <Badge>Not read</Badge>;
  if (row.partial) return <Badge tone="warning">Read in part</Badge>;
  if (!row.cause) return <Badge tone="success">Indexed</Badge>;
  return <Badge tone={row.cause === "secret" ? "warning" : undefined}>{CAUSES[row.cause]}</Badge>;
}

function reasonOf({ status, cause, reason }: Fate, isForced: boolean): string | undefined {
  // No override lifts these.
  const isFinal = cause === "too_large" || cause === "unreadable" || cause === "link";
  if (!isForced || isFinal) return reason;
  if (status === "indexed") return reason ?? "included by you";
  if (overridesArePending.value) return "being included";
  return "included by you, if it is there when the files are next read";
}
