import { callTreePlace } from "../call-tree/CallTreeLink";
import type { EntryPointKind, Overview } from "../engine";
import { PathLabel } from "../files/PathLabel";
import { CodeLink, Link, OVERVIEW } from "../place";
import { labelOf, Method } from "../routes/route";
import { format } from "../ui";
import { ShortList } from "./ShortList";
import { shortPath } from "./shortPath";

const LISTED = 5;

const TITLES: Record<EntryPointKind, string> = {
  program: "Programs",
  library: "Libraries",
  page: "Pages",
  job: "Jobs",
  command: "Commands",
};

export function EntryPoints({ facts }: { facts: Overview }) {
  const group = (kind: EntryPointKind) => <Group kind={kind} facts={facts} />;
  return (
    <div class="card-columns">
      {group("program")}
      {group("library")}
      {facts.route_count > 0 && <MainRoutes facts={facts} />}
      {group("page")}
      {group("job")}
      {group("command")}
    </div>
  );
}

function Group({ kind, facts }: { kind: EntryPointKind; facts: Overview }) {
  const title = TITLES[kind];
  const entries = facts.entry_points.filter((entry) => entry.kind === kind);
  if (entries.length === 0) return null;
  return (
    <div class="entry-group" role="group" aria-label={title}>
      <h4>{title}</h4>
      <ShortList noun={title.toLowerCase()} items={entries} few={LISTED}>
        {({ name, path, line }) => (
          <CodeLink class="list-row row" path={path} line={line} title={`${path}:${line}`}>
            {name === path ? (
              <code class="row">
                <PathLabel path={path} />
              </code>
            ) : (
              <>
                <code class="list-name truncate">{name}</code>
                <span class="list-detail truncate">{shortPath(path, facts.parts)}</span>
              </>
            )}
          </CodeLink>
        )}
      </ShortList>
    </div>
  );
}

function MainRoutes({ facts }: { facts: Overview }) {
  return (
    <div class="entry-group" role="group" aria-label="Routes">
      <h4>Routes</h4>
      {facts.main_routes.slice(0, LISTED).map((route, at) => (
        <Link
          key={at}
          class="list-row row"
          to={callTreePlace(labelOf(route))}
          title={labelOf(route)}
        >
          <Method of={route} />
          <code class="list-name truncate">{route.route}</code>
        </Link>
      ))}
      <Link class="list-row row more-link" to={{ ...OVERVIEW, view: "routes" }}>
        Table of {format.count(facts.route_count, "route")}
      </Link>
    </div>
  );
}
