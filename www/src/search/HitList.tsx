import { useComputed } from "@preact/signals";
import { MessageSquare, Sparkles } from "lucide";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { KindIcon } from "../code/KindIcon";
import { nameOf, targetOf } from "../code/SymbolLink";
import type { Hit } from "../engine";
import { PathLabel } from "../files/PathLabel";
import { CodeLink } from "../place";
import { ask } from "../shell/ask";
import { format, IconButton } from "../ui";
import { Snippet } from "./Snippet";
import { groups, keyOf, linesOf, moveSelection, searchFor, select, selected } from "./store";

/** The first rendering is the slowest, so a new list takes several frames, top first. */
const ROWS_A_FRAME = 10;

/** The document has the hits in rank order, for screen readers and scripts; CSS groups them. */
export function HitList() {
  const all = groups.value.flatMap((group) => group.hits);
  const rows = useRowsSoFar(groups.value.length + all.length);
  const isDue = ({ position }: { position: number }) => position < rows;
  const ranked = all.filter(isDue).sort((a, b) => a.rank - b.rank);
  return (
    <div class="hits" onKeyDown={handleArrow}>
      {groups.value.filter(isDue).map(({ path, position, hits }) => (
        <div key={position} class="hit-file row" style={{ order: position }} aria-hidden="true">
          <PathLabel path={path} />
          {hits.length > 1 && <span class="muted push">{format.count(hits.length, "hit")}</span>}
        </div>
      ))}
      {ranked.map((member) => (
        <HitView key={`${member.rank} ${keyOf(member.hit)}`} {...member} />
      ))}
    </div>
  );
}

function useRowsSoFar(total: number): number {
  const [rows, setRows] = useState(ROWS_A_FRAME);
  useEffect(() => setRows(rows < total ? rows + ROWS_A_FRAME : Infinity), [rows]);
  return rows;
}

function handleArrow(event: KeyboardEvent): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  moveSelection(event.key === "ArrowUp" ? -1 : 1);
}

function HitView({ hit, rank, position }: { hit: Hit; rank: number; position: number }) {
  const key = keyOf(hit);
  const isSelected = useComputed(() => !!selected.value && keyOf(selected.value) === key).value;
  const element = useRef<HTMLElement>(null);
  const [line, endLine] = linesOf(hit);
  // The arrows move through the hits, so that Tab can move past them.
  const tabIndex = isSelected ? 0 : -1;

  useLayoutEffect(() => {
    const article = element.current;
    if (!isSelected || !article) return;
    article.scrollIntoView({ block: "nearest" });
    const focused = document.activeElement;
    if (focused?.closest(".hits") && !article.contains(focused))
      article.querySelector("a")?.focus();
  }, [isSelected]);

  return (
    <article
      ref={element}
      class="hit"
      style={{ order: position }}
      data-testid="hit"
      data-path={hit.path}
      data-start-line={hit.start_line}
      aria-current={isSelected}
      onFocusIn={() => select(hit)}
    >
      <div class="hit-head row">
        <KindIcon kind={hit.kind} />
        <CodeLink
          class="hit-name truncate"
          path={hit.path}
          line={line}
          endLine={endLine}
          tabIndex={tabIndex}
          onFollow={() => select(hit)}
        >
          {nameOf(hit)}
          <span class="visually-hidden"> in {hit.path}</span>
        </CodeLink>
        <span class="hit-lines muted">
          {hit.start_line === hit.end_line ? hit.line : `${hit.start_line}–${hit.end_line}`}
        </span>
        <IconButton
          small
          class="hit-action push"
          icon={MessageSquare}
          label="Ask about this hit"
          tabIndex={tabIndex}
          onClick={() => ask({ pins: [targetOf(hit)] })}
        />
        <IconButton
          small
          class="hit-action"
          icon={Sparkles}
          label="More like this"
          tabIndex={tabIndex}
          onClick={() => searchFor(`like:${targetOf(hit)}`)}
        />
        <span class="hit-rank muted" title="Rank">
          #{rank}
        </span>
      </div>
      <Snippet hit={hit} />
      {hit.reasons.length > 0 && (
        <p class="hit-reasons muted">
          <span class="visually-hidden">Why it ranked: </span>
          {hit.reasons.join(" · ")}
        </p>
      )}
    </article>
  );
}
