import titles from "virtual:languages/titles";
import type { ProjectPart } from "../engine";
import { Link } from "../place";
import { filterText } from "../search/suggestions";
import { format } from "../ui";
import { ShortList } from "./ShortList";

const LISTED = 6;

/** The packages of a monorepo. Each leads to a search within it. */
export function Parts({ parts }: { parts: ProjectPart[] }) {
  return (
    <ShortList noun="parts" class="card-columns" items={parts} few={LISTED}>
      {({ path, summary, frameworks, language, lines }) => (
        <Link class="list-row part" to={{ query: `${filterText("path", path)} ` }} title={path}>
          <span class="row">
            <code class="list-name truncate">{path}</code>
            <span class="list-detail truncate">{format.count(lines, "line")} of code</span>
          </span>
          <p class="muted">{[titles.get(language) ?? language, ...frameworks].join(" · ")}</p>
          {summary && <p>{summary}</p>}
        </Link>
      )}
    </ShortList>
  );
}
