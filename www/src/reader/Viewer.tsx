import { openSearchPanel } from "@codemirror/search";
import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FileView, Hit } from "../engine";
import { amend, type LineRange, openFile } from "../place";
import { hits } from "../search/store";
import { createEditor, markLines, revealLines, selectedLines, showFile } from "./editor";
import { nameNavigation, type Peek } from "./names";
import { PeekCard } from "./PeekCard";
import { requestOfViewer } from "./requests";

export function Viewer({ file, lines }: { file: FileView; lines: LineRange | null }) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | null>(null);
  /** Lines that came from the cursor need no scrolling to. */
  const linesOfCursor = useRef<LineRange | null>(null);
  const [peek, setPeek] = useState<Peek | null>(null);

  useLayoutEffect(() => {
    if (host.current) editor.current = createEditor(host.current);
    return () => editor.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const followCursor = EditorView.updateListener.of(({ state, transactions }) => {
      const isMoved = transactions.some((change) => change.isUserEvent("select"));
      if (!isMoved || openFile.peek() !== file.path) return;
      linesOfCursor.current = selectedLines(state);
      amend({ lines: linesOfCursor.current });
    });
    linesOfCursor.current = null;
    setPeek(null);
    if (editor.current)
      showFile(editor.current, file, [followCursor, nameNavigation(file.path, setPeek)]);
  }, [file.path, file.text]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view) return;
    const isJump = lines !== linesOfCursor.current;
    markLines(view, lines, isJump ? matchedWords(hits.peek(), file.path) : []);
    if (lines && isJump) revealLines(view, lines);
  }, [file.path, file.text, lines]);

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

function matchedWords(all: Hit[], path: string): string[] {
  const lines = all
    .filter((hit) => hit.path === path)
    .flatMap((hit) => [...hit.matches, ...(hit.snippet?.body ?? [])]);
  const words = lines.flatMap(({ text, marks }) => marks.map((mark) => text.slice(...mark)));
  return [...new Set(words)].filter((word) => word.trim());
}
