/** Where the user is, and how the URL's fragment spells it. People keep these links. */

export interface Place {
  /** The id of a stored project. */
  project: string | null;
  query: string;
  file: string | null;
  lines: LineRange | null;
  /** What shows while no file is open; the overview unless given. */
  view: View | null;
  /** What the view is of: the filter of the routes, or the target of a call tree or of uses. */
  of: string | null;
  /** The address of an export, which the user is asked about before it is fetched. */
  import: string | null;
}

export interface LineRange {
  start: number;
  end: number;
}

const VIEWS = ["skipped", "changes", "routes", "calls", "uses"] as const;
export type View = (typeof VIEWS)[number];

export const NOWHERE: Place = {
  project: null,
  query: "",
  file: null,
  lines: null,
  view: null,
  of: null,
  import: null,
};

export function parseFragment(fragment: string): Place {
  const fields = new URLSearchParams(fragment.replace(/^#/, ""));
  const file = fields.get("file") || null;
  return {
    project: fields.get("project") || null,
    query: fields.get("q") ?? "",
    file,
    lines: file ? parseLines(fields.get("lines") ?? "") : null,
    view: VIEWS.find((view) => view === fields.get("view")) ?? null,
    of: fields.get("of") || null,
    import: fields.get("import") || null,
  };
}

export function formatFragment(place: Place): string {
  const fields = Object.entries({
    project: place.project,
    q: place.query,
    view: place.view,
    of: place.view && place.of,
    file: place.file,
    lines: place.lines && formatLines(place.lines),
    import: place.import,
  }).filter((field): field is [string, string] => Boolean(field[1]));
  const text = new URLSearchParams(fields).toString();
  return `#${text.replaceAll("%2F", "/").replaceAll("%3A", ":")}`;
}

export function formatLines({ start, end }: LineRange): string {
  return start === end ? `${start}` : `${start}-${end}`;
}

function parseLines(text: string): LineRange | null {
  const match = /^([1-9]\d{0,8})(?:-(\d{1,9}))?$/.exec(text);
  if (!match) return null;
  const start = Number(match[1]);
  return { start, end: Math.max(start, Number(match[2] ?? start)) };
}
