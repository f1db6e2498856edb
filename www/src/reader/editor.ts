/** CodeMirror, set up for reading. */
import { standardKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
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
import { decorations } from "./decorations";
import { editsBetween, followLines } from "./edits";
import editorStyles from "./editor.css?inline";

const grammar = new Compartment();
const byPath = new Compartment();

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
    byPath.of([behaviour, labelOf(file)]),
    EditorState.readOnly.of(true),
    EditorState.lineSeparator.of("\n"),
    EditorView.contentAttributes.of({ inputmode: "none", tabindex: "0" }),
    lineNumbers({ domEventHandlers: { click: selectLine } }),
    highlightSpecialChars(),
    search({ top: true }),
    keymap.of([...searchKeymap, ...standardKeymap]),
    syntaxHighlighting(highlighter),
    grammar.of([]),
    decorations,
  ];
  view.setState(EditorState.create({ doc: textOf(file), extensions }));
  view.scrollDOM.scrollTo(0, 0);
  colour(view, file);
}

/**
 * Shows a later version of the same file. The cursor and the scroll stay with their text, and the
 * result is where `lines` have gone.
 */
export function updateFile(
  view: EditorView,
  file: FileView,
  behaviour: Extension,
  lines: LineRange | null,
): LineRange | null {
  const [{ doc }, text] = [view.state, textOf(file)];
  const edits = editsBetween(doc, text);
  const scroll = edits && view.scrollSnapshot().map(edits);
  view.dispatch({
    changes: edits ?? { from: 0, to: doc.length, insert: text },
    effects: [byPath.reconfigure([behaviour, labelOf(file)]), ...(scroll ? [scroll] : [])],
  });
  colour(view, file);
  return edits && lines ? followLines(doc, edits, lines) : lines;
}

function textOf(file: FileView): string {
  return file.text.replace(/\n$/, "");
}

function labelOf(file: FileView): Extension {
  return EditorView.contentAttributes.of({ "aria-label": `Source of ${file.path}` });
}

function colour(view: EditorView, file: FileView): void {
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
