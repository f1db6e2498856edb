/** Which part of a file the viewer has in sight. */
import { EditorSelection } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { formatLines, hasReturned, kept, type LineRange } from "../place";
import { foundOn } from "./decorations";

const LINES_ABOVE = 4;
const BESIDE_MATCH = 48;

/** Puts the cursor on a place, and scrolls to it, or after Back or a reload to where it was left. */
export function revealPlace(view: EditorView, path: string, lines: LineRange | null): void {
  const { doc } = view.state;
  const lineAt = (number: number) => doc.line(Math.min(number, doc.lines));
  const first = lineAt(lines?.start ?? 1);
  const [match] = lines && lines.start === lines.end ? foundOn(view.state, first) : [];
  const cursor = first.from + (match?.[0] ?? Math.max(0, first.text.search(/\S/)));
  const target = EditorSelection.range(first.from + (match?.[1] ?? 0), match ? cursor : first.from);

  const left = hasReturned() ? keptTopLine(path, lines).peek() : null;
  const { top } = view.lineBlockAt(first.from);
  const { scrollTop, clientHeight } = view.scrollDOM;
  const isInSight = top >= scrollTop && top < scrollTop + clientHeight * 0.6;
  const above =
    lines?.start === lines?.end ? clientHeight / 4 : LINES_ABOVE * view.defaultLineHeight;
  const vertically = isInSight ? {} : ({ y: "start", yMargin: above } as const);
  view.dispatch({
    selection: EditorSelection.cursor(cursor),
    effects: left
      ? EditorView.scrollIntoView(lineAt(left).from, { y: "start", yMargin: 0 })
      : EditorView.scrollIntoView(target, { ...vertically, xMargin: BESIDE_MATCH }),
  });
}

/** Notes how far the viewer is scrolled at this place. Returns the way to stop. */
export function keepTopLine(view: EditorView, path: string, lines: LineRange | null): () => void {
  const line = keptTopLine(path, lines);
  const note = () => {
    const hidden = view.scrollDOM.getBoundingClientRect().top - view.documentTop;
    const { from } = view.lineBlockAtHeight(hidden + view.defaultLineHeight / 2);
    line.value = view.state.doc.lineAt(from).number;
  };
  const frame = requestAnimationFrame(note);
  view.scrollDOM.addEventListener("scroll", note);
  return () => {
    cancelAnimationFrame(frame);
    view.scrollDOM.removeEventListener("scroll", note);
  };
}

function keptTopLine(path: string, lines: LineRange | null) {
  return kept<number | null>(`top of ${path}:${lines ? formatLines(lines) : ""}`, null);
}
