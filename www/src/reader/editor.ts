/** CodeMirror, set up for reading. */
import { standardKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorSelection, EditorState, type Extension } from "@codemirror/state";
import {
  type BlockInfo,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { loadGrammar } from "../code/grammars";
import { highlighter } from "../code/highlighter";
import syntaxStyles from "../code/syntax.css?inline";
import type { FileView } from "../engine";
import type { LineRange } from "../place";
import { decorations, repaint } from "./decorations";
import editorStyles from "./editor.css?inline";

const grammar = new Compartment();
const LINES_ABOVE = 4;

/** In a shadow root CodeMirror adopts its style sheet, so the CSP need not allow inline styles. */
export function createEditor(host: HTMLElement): EditorView {
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(syntaxStyles + editorStyles);
  const view = new EditorView({ root, parent: root });
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  return view;
}

export function showFile(view: EditorView, file: FileView, behaviour: Extension): void {
  const extensions = [
    behaviour,
    EditorState.readOnly.of(true),
    EditorState.lineSeparator.of("\n"),
    EditorView.contentAttributes.of({
      "aria-label": `Source of ${file.path}`,
      inputmode: "none",
      tabindex: "0",
    }),
    lineNumbers({ domEventHandlers: { click: selectLine } }),
    highlightSpecialChars(),
    search({ top: true }),
    keymap.of([...searchKeymap, ...standardKeymap]),
    syntaxHighlighting(highlighter),
    grammar.of([]),
    decorations,
  ];
  view.setState(EditorState.create({ doc: file.text.replace(/\n$/, ""), extensions }));
  view.scrollDOM.scrollTo(0, 0);
  const { doc } = view.state;
  loadGrammar(file.language, file.path).then(
    (language) => {
      if (language && view.state.doc === doc)
        view.dispatch({ effects: grammar.reconfigure(language) });
    },
    // Plain text serves while the grammar cannot be fetched.
    () => undefined,
  );
}

/** Puts the cursor on some lines, and scrolls to them unless they are well in sight. */
export function revealLines(view: EditorView, lines: LineRange): void {
  const { doc } = view.state;
  const first = doc.line(Math.min(lines.start, doc.lines));
  const { top } = view.lineBlockAt(first.from);
  const { scrollTop, clientHeight } = view.scrollDOM;
  const isInSight = top >= scrollTop && top < scrollTop + clientHeight * 0.6;
  const yMargin =
    lines.start === lines.end ? clientHeight / 4 : LINES_ABOVE * view.defaultLineHeight;
  view.dispatch({
    selection: EditorSelection.cursor(first.from + Math.max(0, first.text.search(/\S/))),
    effects: isInSight ? [] : EditorView.scrollIntoView(first.from, { y: "start", yMargin }),
  });
}

export function markLines(view: EditorView, lines: LineRange | null, words: string[]): void {
  view.dispatch({ effects: repaint.of({ lines, words }) });
}

export function selectedLines({ doc, selection: { main } }: EditorState): LineRange {
  const end = main.empty ? main.to : main.to - 1;
  return { start: doc.lineAt(main.from).number, end: doc.lineAt(end).number };
}

function selectLine(view: EditorView, line: BlockInfo, event: Event): boolean {
  const extending = event instanceof MouseEvent && event.shiftKey;
  const anchor = extending ? view.state.selection.main.anchor : line.from;
  const head =
    extending && line.from >= anchor ? Math.min(line.to + 1, view.state.doc.length) : line.from;
  view.dispatch({ selection: { anchor, head }, userEvent: "select" });
  view.focus();
  return true;
}
