import { File, FileSearch, Folder } from "lucide";
import { useMemo, useState } from "preact/hooks";
import { engine, type FileRow, type SkipCause } from "../engine";
import { applyFileRules } from "../intake/pickers";
import { CodeLink } from "../place";
import { Badge, Button, Empty, format, Icon } from "../ui";
import { VirtualList } from "../ui/VirtualList";
import { explain } from "./missing";
import { files, skipped } from "./store";

const ROW_HEIGHT = 56;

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

export function Skipped() {
  const [text, setText] = useState("");
  const rows = useMemo(() => explain(files.value ?? [], text), [files.value, text]);
  const partial = files.value?.filter((file) => file.partial).length ?? 0;
  return (
    <>
      <div class="page-head stack">
        <div>
          <h2 class="page-title">Why is a file missing?</h2>
          <p class="muted">
            {format.count(skipped.value.length, "file or folder was", "files and folders were")}{" "}
            left out. A skipped folder is one row, since nothing in it was read.
            {partial > 0 &&
              ` ${format.count(partial, "file was", "files were")} read only in part. Every line can be searched, but definitions and calls may be missing.`}
          </p>
        </div>
        <input
          type="search"
          aria-label="Path or reason"
          placeholder="Type a path, or a reason"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </div>
      {rows.length > 0 ? (
        <VirtualList
          items={rows}
          rowHeight={ROW_HEIGHT}
          role="list"
          aria-label="Files and their fate"
          tabIndex={0}
        >
          {(row) => <Row row={row} />}
        </VirtualList>
      ) : (
        <Empty icon={FileSearch} title={text ? "No such path" : "Nothing was left out"}>
          {text && (
            <p>It was not in the folder when that was last read, or it is a symbolic link.</p>
          )}
        </Empty>
      )}
    </>
  );
}

function Row({ row }: { row: FileRow }) {
  const isForced = engine.project.value?.settings.force.includes(row.path) ?? false;
  const isIndexed = row.status === "indexed";
  const canBeForced = !isIndexed && row.cause !== "link" && row.cause !== "unreadable";
  return (
    <div class="skipped-row row" role="listitem">
      <Icon of={row.folder ? Folder : File} />
      <div class="skipped-text">
        <div class="row">
          <code class="truncate" title={row.path}>
            {isIndexed ? <CodeLink path={row.path}>{row.path}</CodeLink> : row.path}
          </code>
          <Fate row={row} />
        </div>
        <p class="muted small truncate" title={row.reason ?? undefined}>
          {row.reason}
        </p>
      </div>
      {(isForced || canBeForced) && (
        <Button small onClick={() => void override(row.path, !isForced)}>
          {isForced ? "Undo override" : "Include anyway"}
        </Button>
      )}
    </div>
  );
}

function Fate({ row }: { row: FileRow }) {
  if (row.partial) return <Badge tone="warning">Read in part</Badge>;
  if (!row.cause) return <Badge tone="success">Indexed</Badge>;
  return <Badge tone={row.cause === "secret" ? "warning" : undefined}>{CAUSES[row.cause]}</Badge>;
}

async function override(path: string, isWanted: boolean): Promise<void> {
  const others = engine.project.value?.settings.force.filter((forced) => forced !== path) ?? [];
  await engine.configure({ force: isWanted ? [...others, path] : others });
  applyFileRules();
}
