import { Signpost } from "lucide";
import { useAnswer } from "../answers";
import { callTreePlace } from "../call-tree/CallTreeLink";
import { engine, type RouteRow } from "../engine";
import { amend, CodeLink, kept, Link } from "../place";
import { Button, Empty, format, Loading, Notice } from "../ui";
import { ScrollPane } from "../ui/ScrollPane";
import { labelOf, Method } from "./route";

const PAGE = 500;

/** Routes with the filter that gave them, which lags behind the one that is being typed. */
interface Found {
  routes: RouteRow[];
  filter: string;
}

export function Routes({ filter }: { filter: string }) {
  const { value, error } = useAnswer(filter, async (): Promise<Found> => ({
    routes: await engine.query.routes(filter),
    filter: filter.trim(),
  }));
  return (
    <>
      <div class="page-head stack">
        <div>
          <h2 class="page-title">Routes</h2>
          <p class="muted" role="status">
            {value &&
              (value.filter
                ? `${format.count(value.routes.length, "route matches", "routes match")}.`
                : `${format.count(value.routes.length, "route was", "routes were")} found.`)}
          </p>
        </div>
        <input
          type="search"
          aria-label="Filter the routes"
          placeholder="A method, a path, a handler, or a whole URL"
          value={filter}
          onInput={(event) => amend({ of: event.currentTarget.value || null })}
        />
      </div>
      {error && <Notice tone="danger">{error}</Notice>}
      {!value && !error && <Loading />}
      {value && (value.routes.length > 0 ? <Table {...value} /> : <NoRoutes {...value} />)}
    </>
  );
}

function Table({ routes, filter }: Found) {
  const shown = kept(`length of routes ${filter}`, PAGE);
  return (
    <ScrollPane keptAs={`routes ${filter}`}>
      <table class="routes" aria-label="Routes">
        <thead>
          <tr>
            <th scope="col">Method</th>
            <th scope="col">Route and its calls</th>
            <th scope="col">Handler</th>
            <th scope="col">Declared in</th>
          </tr>
        </thead>
        <tbody>
          {routes.slice(0, shown.value).map((route, at) => (
            <Row key={at} route={route} />
          ))}
        </tbody>
      </table>
      {routes.length > shown.value && (
        <Button variant="quiet" onClick={() => (shown.value += PAGE)}>
          Show more of the {format.number(routes.length)}
        </Button>
      )}
    </ScrollPane>
  );
}

function Row({ route }: { route: RouteRow }) {
  const { path, line, qualified_name, declared } = route;
  return (
    <tr>
      <td>
        <Method of={route} />
      </td>
      <td>
        <Link to={callTreePlace(labelOf(route))}>
          <code>{route.route}</code>
        </Link>
      </td>
      <td>
        <CodeLink path={path} line={line} title={`${path}:${line}`}>
          <code>{qualified_name ?? `${format.splitPath(path)[1]}:${line}`}</code>
        </CodeLink>
      </td>
      <td>
        <CodeLink {...declared}>{`${declared.path}:${declared.line}`}</CodeLink>
      </td>
    </tr>
  );
}

function NoRoutes({ filter }: Found) {
  return (
    <Empty icon={Signpost} title={filter ? "No such route" : "No routes were found"}>
      <p>
        Dowse lists the routes that a known web framework declares in the source. It misses those
        that are computed, or that a library adds.
      </p>
    </Empty>
  );
}
