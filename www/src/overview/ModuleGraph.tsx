import { useMemo } from "preact/hooks";
import { Diagram } from "../diagram/Diagram";
import type { Module, ModuleDependency } from "../engine";
import { CodeLink, Link } from "../place";
import { commonFolder, filterText } from "../search/suggestions";
import { format } from "../ui";

/** More than this many arrows a module make a picture that nobody can read. */
const ARROWS_PER_MODULE = 1.5;

export function ModuleGraph(props: { modules: Module[]; dependencies: ModuleDependency[] }) {
  const { modules, dependencies } = props;
  const { graph, labelOf } = useMemo(() => draw(modules, dependencies), [modules, dependencies]);
  return (
    <>
      <Diagram graph={graph} direction="right">
        {(path) => {
          const callees = graph.arrows
            .filter(({ from }) => from === path)
            .map(({ to }) => labelOf(to));
          const content = (
            <>
              <code class="truncate">{labelOf(path)}</code>
              <span>
                {format.count(modules.find((module) => module.path === path)?.lines ?? 0, "line")}
              </span>
              {callees.length > 0 && (
                <span class="visually-hidden">calls {callees.join(", ")}</span>
              )}
            </>
          );
          return /[^/]$/.test(path) ? (
            <CodeLink class="diagram-label" path={path} title={path}>
              {content}
            </CodeLink>
          ) : (
            <Link
              class="diagram-label"
              to={{ query: `${filterText("path", path || "*")} ` }}
              title={path}
            >
              {content}
            </Link>
          );
        }}
      </Diagram>
      <p class="muted small">
        An arrow runs from caller to callee, thicker for more calls.
        {graph.arrows.length < dependencies.length &&
          ` These are the ${graph.arrows.length} main links of ${dependencies.length}.`}
      </p>
    </>
  );
}

function draw(modules: Module[], dependencies: ModuleDependency[]) {
  const strongestFirst = dependencies.toSorted((a, b) => b.calls - a.calls);
  const kept = new Set(
    modules.flatMap(
      ({ path }) => strongestFirst.find(({ from, to }) => from === path || to === path) ?? [],
    ),
  );
  const paths = [...new Set([...kept].flatMap(({ from, to }) => [from, to]))];
  for (const link of strongestFirst)
    if (kept.size < ARROWS_PER_MODULE * paths.length) kept.add(link);

  const shared = commonFolder(paths.map((path) => path.replace(/\/$/, "")));
  const labelOf = (path: string) => path.slice(shared.length) || "(root)";
  const most = strongestFirst[0]?.calls ?? 1;
  const graph = {
    boxes: paths.map((id) => ({
      id,
      width: Math.min(220, Math.max(92, 20 + 7.3 * labelOf(id).length)),
      height: 42,
    })),
    arrows: [...kept].map(({ from, to, calls }) => ({
      from,
      to,
      strength: Math.sqrt(calls / most),
    })),
  };
  return { graph, labelOf };
}
