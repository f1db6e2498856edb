import { Copy } from "lucide";
import type { ComponentChildren } from "preact";
import { Highlighted } from "../code/Highlighted";
import { CodeLink, kept } from "../place";
import { Badge, Button, copyText, CutStart, format, IconButton, toast } from "../ui";

export interface ListedLine {
  path: string;
  line: number;
  text: string;
  leadsTo: { path: string; line: number };
  /** The name of the file that it leads to, unless given. */
  label?: string;
  language?: string;
  isPossible?: boolean;
}

const FIRST_SHOWN = 20;
const MORE_SHOWN = 100;

/** Lines of code under a title, each a link. */
export function LineList(props: {
  title: string;
  /** What the lines are about. */
  target: string;
  lines: ListedLine[];
  children?: ComponentChildren;
}) {
  const { title, target, lines, children } = props;
  const shown = kept(`${title} of ${target}`, FIRST_SHOWN);

  async function copyAll() {
    const texts = lines.map(
      ({ path, line, text, isPossible }) =>
        `${path}:${line}: ${text}${isPossible ? "  (possible)" : ""}`,
    );
    if (await copyText(texts.join("\n"))) toast(`Copied ${format.count(texts.length, "line")}.`);
  }

  return (
    <section class="call-list" aria-label={title} tabIndex={-1}>
      <div class="call-list-head row">
        <h4 class="eyebrow">{title}</h4>
        <Badge>{format.number(lines.length)}</Badge>
        {lines.length > 0 && (
          <IconButton
            small
            class="push"
            icon={Copy}
            label={`Copy the list: ${title}`}
            onClick={() => void copyAll()}
          />
        )}
      </div>
      {lines.slice(0, shown.value).map((line, at) => (
        <Row key={at} {...line} />
      ))}
      {lines.length > shown.value && (
        <Button small variant="quiet" onClick={() => (shown.value += MORE_SHOWN)}>
          Show more of the {format.number(lines.length)}
        </Button>
      )}
      {children}
    </section>
  );
}

function Row({ line, text, leadsTo, label, language = "text", isPossible }: ListedLine) {
  const [folder, file] = format.splitPath(leadsTo.path);
  return (
    <CodeLink
      class="list-row call"
      path={leadsTo.path}
      line={leadsTo.line}
      title={`${leadsTo.path}:${leadsTo.line}`}
    >
      <span class="row">
        <span class="list-name truncate">{label ?? file}</span>
        {isPossible && (
          <Badge tone="warning" title="It may mean something else of this name.">
            possible
          </Badge>
        )}
        {label && label !== file ? (
          <span class="list-detail truncate">{file}</span>
        ) : (
          <CutStart class="list-detail">{folder}</CutStart>
        )}
      </span>
      <code class="truncate">
        <span class="muted">{line} </span>
        <Highlighted text={text} language={language} />
      </code>
    </CodeLink>
  );
}
