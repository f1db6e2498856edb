import { openSearchPanel } from "@codemirror/search";
import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FileView } from "../engine";
import { amend, type LineRange, openFile, openLines } from "../place";
import { repaint } from "./decorations";
import { createEditor, selectedLines, showFile, updateFile } from "./editor";
import { matchedWords, useMatches } from "./matches";
import { nameNavigation, type Peek } from "./names";
import { PeekCard } from "./PeekCard";
import { renamedTo } from "./renames";
import { requestOfViewer } from "./requests";
import { keepTopLine, revealPlace } from "./scrolling";

interface ViewerProps {
  file: FileView;
  /** False while the next file is on its way, and the place's lines are not this one's. */
  isCurrent: boolean;
}

export function Viewer({ file, isCurrent }: ViewerProps) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | null>(null);
  const shownPath = useRef<string | null>(null);
  /** Lines that came from the cursor or from an edit need no scrolling to. */
  const ownLines = useRef<LineRange | null | undefined>(undefined);
  const [peek, setPeek] = useState<Peek | null>(null);
  const matches = useMatches(file.path);

  useLayoutEffect(() => {
    if (host.current) editor.current = createEditor(host.current);
    return () => editor.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const [view, before] = [editor.current, shownPath.current];
    if (!view) return;
    const moveTo = (lines: LineRange | null) => amend({ lines: (ownLines.current = lines) });
    const followCursor = EditorView.updateListener.of(({ state, transactions }) => {
      const isMoved = transactions.some((change) => change.isUserEvent("select"));
      if (isMoved && openFile.peek() === file.path) moveTo(selectedLines(state));
    });
    const behaviour = [followCursor, nameNavigation(file.path, setPeek)];
    shownPath.current = file.path;
    setPeek(null);
    const isRenamed = before && before === openFile.peek() && renamedTo(before) === file.path;
    if (before === file.path || isRenamed) {
      const lines = updateFile(view, file, behaviour, openLines.peek());
      if (isCurrent) moveTo(lines);
    } else {
      ownLines.current = undefined;
      showFile(view, file, behaviour);
    }
  }, [file.path, file.text]);

  // The matches come a moment after their file, and the first may lie far to the right.
  useLayoutEffect(() => {
    const [view, lines] = [editor.current, openLines.peek()];
    if (!view || !isCurrent) return;
    const isJump = lines !== ownLines.current;
    const words = isJump ? matchedWords(file.path) : [];
    view.dispatch({ effects: repaint.of({ lines, words, matches: matches ?? new Map() }) });
    if (isJump) revealPlace(view, file.path, lines);
    if (matches) ownLines.current = lines;
    return keepTopLine(view, file.path, lines);
  }, [file.path, isCurrent, openLines.value, matches]);

  useLayoutEffect(() => {
    const [view, request] = [editor.current, requestOfViewer.value];
    if (!view || !request || openFile.value !== file.path) return;
    requestOfViewer.value = null;
    if (request === "find") openSearchPanel(view);
    else view.focus();
  }, [file.path, requestOfViewer.value]);

  function closePeek() {
    setPeek(null);
    editor.current?.focus();
  }

  return (
    <>
      <div class="viewer" ref={host} data-testid="viewer" data-path={file.path} />
      {peek && <PeekCard peek={peek} onClose={closePeek} onLeave={() => setPeek(null)} />}
    </>
  );
}
