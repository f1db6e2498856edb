import { FileSearch } from "lucide";
import { useMemo, useRef, useState } from "preact/hooks";
import { useAnswer } from "../answers";
import { engine } from "../engine";
import { Button, Empty, format, messageOf, toast } from "../ui";
import { VirtualList } from "../ui/VirtualList";
import { explain, type Fate, insideSkipped, rowsInside, withOverrides } from "./missing";
import { overrides, setOverride } from "./overrides";
import { type Secret, SecretDialog } from "./SecretDialog";
import { SkippedRow } from "./SkippedRow";
import { files, skipped } from "./store";

const ROW_HEIGHT = 64;

export function Skipped() {
  const [text, setText] = useState("");
  const [onlyOverrides, setOnlyOverrides] = useState(false);
  const [secret, setSecret] = useState<Secret | null>(null);
  const box = useRef<HTMLInputElement>(null);
  const rows = useRows(text, onlyOverrides);
  const partial = files.value?.filter((file) => file.partial).length ?? 0;

  async function include({ path, folder, cause, reason }: Fate) {
    // A secret file that an ignore rule has met first is listed under that rule.
    const known = cause === "secret" ? reason : null;
    const why = known ?? (folder ? null : await engine.query.secretIn(path));
    if (why) setSecret({ path, why });
    else await setOverride(path, true);
  }

  function search(text: string) {
    setText(text);
    setOnlyOverrides(false);
    box.current?.focus();
  }

  return (
    <>
      <div class="page-head stack">
        <div>
          <h2 class="page-title">Why is a file missing?</h2>
          <p class="muted truncate">
            {format.count(skipped.value.length, "file or folder was", "files and folders were")}{" "}
            left out.
            {partial > 0 &&
              ` ${format.count(partial, "file was", "files were")} read only in part.`}
          </p>
        </div>
        <div class="skipped-tools row">
          <input
            ref={box}
            type="search"
            aria-label="Path or reason"
            placeholder="Type a path, or a reason"
            value={text}
            onInput={(event) => search(event.currentTarget.value)}
          />
          <Button aria-pressed={onlyOverrides} onClick={() => setOnlyOverrides(!onlyOverrides)}>
            Overrides: {format.number(overrides.value.length)}
          </Button>
        </div>
      </div>
      {rows.length > 0 ? (
        <VirtualList
          items={rows}
          rowHeight={ROW_HEIGHT}
          role="list"
          aria-label="Files and their fate"
          tabIndex={0}
        >
          {(row) => (
            <SkippedRow
              row={row}
              onInclude={() => void include(row).catch((error) => toast(messageOf(error)))}
              onEnter={() => search(`${row.path}/`)}
            />
          )}
        </VirtualList>
      ) : onlyOverrides ? (
        <Empty icon={FileSearch} title="No overrides">
          <p>What you include against the rules is listed here.</p>
        </Empty>
      ) : (
        <Empty icon={FileSearch} title={text ? "No such path" : "Nothing was left out"}>
          {text && (
            <p>It was not in the folder when that was last read, or it is a symbolic link.</p>
          )}
        </Empty>
      )}
      {secret && <SecretDialog secret={secret} onClose={() => setSecret(null)} />}
    </>
  );
}

function useRows(text: string, onlyOverrides: boolean): Fate[] {
  // An override that is undone keeps its row, or the next one would move under the pointer.
  const everForced = useRef(new Set<string>()).current;
  for (const path of overrides.value) everForced.add(path);
  const forced = useMemo(() => [...everForced], [everForced.size]);
  const all = useMemo(() => withOverrides(files.value ?? [], forced), [files.value, forced]);
  const inside = useMemo(() => insideSkipped(all, text), [all, text]);
  const folder = inside?.folder ?? "";
  const { value: listing } = useAnswer(inside && folder, async () => ({
    folder,
    entries: await engine.listFolder(folder),
  }));
  return useMemo(() => {
    if (onlyOverrides) return all.filter(({ path }) => forced.includes(path));
    if (!inside) return explain(all, forced, text);
    return rowsInside(inside, listing?.folder === folder ? listing.entries : null);
  }, [all, inside, listing, text, onlyOverrides]);
}
