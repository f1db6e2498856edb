import { colourLines } from "../code/colour";
import { Tokens } from "../code/Highlighted";
import type { CodeLine, Hit } from "../engine";
import { openCode } from "../place";
import { snippetForm } from "../settings/preferences";
import { classes, format } from "../ui";
import { select } from "./store";

const MOST_LINES = 12;

export function Snippet({ hit }: { hit: Hit }) {
  const all = linesToShow(hit);
  const lines = withoutSharedIndent(all.slice(0, MOST_LINES));
  if (lines.length === 0) return null;
  const tokens = colourLines(lines.map(({ text }) => text).join("\n"), hit.language);
  const asked = new Set(hit.matches.map(({ line }) => line));

  // The hit's name is the link for keyboards; a pointer can pick the very line.
  function open(line: number) {
    if (!getSelection()?.isCollapsed) return;
    select(hit);
    openCode(hit.path, line);
  }

  return (
    <pre class="snippet">
      {lines.map(({ line, marks }, at) => (
        <code
          key={line}
          class={classes(
            "snippet-line",
            at > 0 && lines[at - 1]?.line !== line - 1 && "after-gap",
            asked.has(line) && marks.length === 0 && "asked",
          )}
          data-line={line}
          onClick={() => open(line)}
        >
          <Tokens tokens={tokens[at] ?? []} marks={marks} />
        </code>
      ))}
      {all.length > lines.length && (
        <code class="snippet-line muted" onClick={() => open(all[MOST_LINES]?.line ?? hit.line)}>
          and {format.count(all.length - lines.length, "more line")}
        </code>
      )}
    </pre>
  );
}

/** The lines that were asked for always show, with as much of the rest as there is room for. */
function linesToShow({ snippet, matches }: Hit): CodeLine[] {
  const around = (snippet?.[snippetForm.value] ?? []).filter(
    ({ line }) => !matches.some((match) => match.line === line),
  );
  const room = Math.max(0, MOST_LINES - matches.length);
  return [...around.slice(0, room), ...matches].sort((a, b) => a.line - b.line);
}

function withoutSharedIndent(lines: CodeLine[]): CodeLine[] {
  const indents = lines.map(({ text }) => text.search(/\S/)).filter((indent) => indent >= 0);
  const cut = indents.length > 0 ? Math.min(...indents) : 0;
  return lines.map(({ line, text, marks }) => ({
    line,
    text: text.slice(cut),
    marks: marks.map(([start, end]) => [start - cut, end - cut]),
  }));
}
