import { Copy } from "lucide";
import { engine, type SearchResponse } from "../engine";
import { Button, copyText, format, toast } from "../ui";

/** More would hold up the page, and fit nowhere that one pastes. */
const MOST_LINES = 100_000;

export function CopyLines({ response: { query, total } }: { response: SearchResponse }) {
  return (
    <Button
      small
      icon={Copy}
      title="Copy every matching line, as path:line:text. Secrets are not masked."
      disabled={!total?.lines}
      onClick={() => void copyLines(query, total?.lines ?? 0)}
    >
      Copy lines
    </Button>
  );
}

async function copyLines(query: string, count: number): Promise<void> {
  if (count > MOST_LINES) {
    return toast(`Nothing was copied. Narrow the search to ${format.count(MOST_LINES, "line")}.`);
  }
  const lines = engine.query.search({ query, whole_lines: true }).then(asGrepPrints);
  if (await copyText(lines.then((all) => all.join(""))))
    toast(`Copied ${format.count((await lines).length, "line")}.`);
}

function asGrepPrints({ hits }: SearchResponse): string[] {
  return [...Map.groupBy(hits, (hit) => hit.path)].flatMap(([path, own]) =>
    own
      .flatMap((hit) => hit.matches)
      .sort((a, b) => a.line - b.line)
      .map(({ line, text }) => `${path}:${line}:${text}\n`),
  );
}
