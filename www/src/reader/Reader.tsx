import { FileX } from "lucide";
import type { FileView, SymbolInfo } from "../engine";
import { Link, openLines, OVERVIEW } from "../place";
import { Empty, Loading } from "../ui";
import { paneWidth, Splitter } from "../ui/Splitter";
import { Inspector } from "./Inspector";
import "./reader.css";
import { ReaderBar } from "./ReaderBar";
import { useFile } from "./useFile";
import { Viewer } from "./Viewer";

const inspectorWidth = paneWidth("inspector");

export function Reader({ path }: { path: string }) {
  const { value: file, error, pending } = useFile(path);
  if (error && !pending) {
    return (
      <Empty icon={FileX} title="This file cannot be shown">
        <p>{error}</p>
        <Link to={{ ...OVERVIEW, view: "skipped" }}>Why is a file missing?</Link>
      </Empty>
    );
  }
  if (!file) return <Loading />;
  // While the next file is on its way, the lines in the URL are not this one's.
  const lines = pending ? null : openLines.value;
  const symbol = lines && symbolAt(file, lines.start);
  return (
    <>
      <ReaderBar path={file.path} lines={lines} symbol={symbol} />
      <div class="reader">
        <Viewer file={file} isCurrent={!pending} />
        <Splitter label="Width of the outline and references" width={inspectorWidth} pane="next" />
        <Inspector file={file} symbol={symbol} />
      </div>
    </>
  );
}

/** The definition that is named on a line, or else the innermost one around it. */
function symbolAt({ outline, minor_symbols }: FileView, line: number): SymbolInfo | null {
  const around = outline.findLast(
    ({ symbol }) => symbol.start_line <= line && line <= symbol.end_line,
  );
  if (around?.symbol.line === line) return around.symbol;
  return minor_symbols.find((symbol) => symbol.line === line) ?? around?.symbol ?? null;
}
