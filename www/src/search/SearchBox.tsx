import { computed } from "@preact/signals";
import { Search, X } from "lucide";
import { useEffect } from "preact/hooks";
import { projectId } from "../answers";
import { engine } from "../engine";
import { amend, openFile, query } from "../place";
import { requestOfViewer } from "../reader/requests";
import { focusSearch, SEARCH_BOX_ID } from "../shell/shortcuts";
import { Badge, format, Icon, IconButton } from "../ui";
import "./search.css";
import { openHit, selected, step } from "./selection";
import { typeQuery, whenAnswered } from "./store";

const isUsable = computed(() => projectId.value !== null || engine.progress.value !== null);

/** A text area, since an input would lose the line breaks of a pasted trace or diff. */
export function SearchBox() {
  const text = query.value;
  const lines = text.trim().split("\n").length;
  useEffect(() => {
    const isIdle = document.activeElement?.matches("body, main") ?? true;
    if (isIdle && matchMedia("(pointer: fine)").matches) focusSearch();
  }, [projectId.value]);
  // A paste leaves the box scrolled to its last line.
  useEffect(() => document.getElementById(SEARCH_BOX_ID)?.scrollTo(0, 0), [lines]);

  return (
    <search class="search-box row">
      <Icon of={Search} />
      <textarea
        id={SEARCH_BOX_ID}
        data-testid="search-input"
        aria-label="Search the code"
        placeholder={
          isUsable.value ? "Describe it, name it, or paste a trace" : "Add a project to search it"
        }
        disabled={!isUsable.value}
        rows={1}
        wrap="off"
        spellcheck={false}
        autocapitalize="off"
        autocomplete="off"
        enterkeyhint="search"
        value={text}
        onInput={(event) => typeQuery(event.currentTarget.value)}
        onKeyDown={handleKey}
      />
      {lines > 1 && <Badge>{format.count(lines, "line")}</Badge>}
      {text ? (
        <IconButton small icon={X} label="Clear the search" onClick={clear} />
      ) : (
        isUsable.value && <kbd aria-hidden="true">/</kbd>
      )}
    </search>
  );
}

function clear(): void {
  amend({ query: "" });
  focusSearch();
}

function handleKey(event: KeyboardEvent): void {
  if (event.isComposing || event.shiftKey) return;
  if (event.key === "ArrowDown" || event.key === "ArrowUp")
    void step(event.key === "ArrowUp" ? -1 : 1);
  else if (event.key === "Enter") void openSelected();
  else if (event.key === "Escape" && query.value && !openFile.value) clear();
  else return;
  event.preventDefault();
}

/** Enter may come before the hits of what was just typed. A second one moves into the code. */
async function openSelected(): Promise<void> {
  if (openFile.value && openFile.value === selected.value?.hit.path)
    requestOfViewer.value = "focus";
  const asked = query.value;
  await whenAnswered();
  if (query.value === asked && selected.value) openHit(selected.value.hit);
}
