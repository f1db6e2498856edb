import { useEffect, useMemo, useState } from "preact/hooks";
import { nameOf, targetOf } from "../code/SymbolLink";
import { Diagram } from "../diagram/Diagram";
import { engine, type SymbolInfo } from "../engine";
import { CodeLink } from "../place";
import { format, messageOf, Notice } from "../ui";
import { around, hiddenOn, type Side, unfold } from "./subgraph";

export function CallGraph({ root }: { root: SymbolInfo }) {
  const [shown, setShown] = useState(() => around(root));
  const [error, setError] = useState<string | null>(null);
  const graph = useMemo(() => {
    const boxes = [...shown.symbols].map(([id, symbol]) => ({
      id,
      width: Math.min(300, Math.max(170, 84 + 7.3 * nameOf(symbol).length)),
      height: 44,
    }));
    return { boxes, arrows: [...shown.arrows.values()] };
  }, [shown]);

  function expand(target: string, side: Side) {
    engine.query[side](target).then(
      ({ calls }) => setShown((before) => unfold(before, target, side, calls)),
      (failure: unknown) => setError(messageOf(failure)),
    );
  }

  useEffect(() => {
    expand(targetOf(root), "callers");
    expand(targetOf(root), "callees");
  }, []);

  function expander(symbol: SymbolInfo, side: Side) {
    const hidden = hiddenOn(shown, targetOf(symbol), side);
    const label = `${hidden === 0 ? "No more" : "Show"} ${side} of ${nameOf(symbol)}`;
    return (
      <button
        type="button"
        class="graph-expander"
        aria-label={label}
        aria-disabled={hidden === 0}
        title={label}
        onClick={() => expand(targetOf(symbol), side)}
      >
        {hidden === 0 ? "" : `+${hidden ?? ""}`}
      </button>
    );
  }

  return (
    <>
      {error && <Notice tone="danger">{error}</Notice>}
      <Diagram graph={graph} direction="right">
        {(id) => {
          const symbol = shown.symbols.get(id) ?? root;
          return (
            <>
              {expander(symbol, "callers")}
              <CodeLink
                class="diagram-label"
                path={symbol.path}
                line={symbol.line}
                title={id}
                aria-current={id === targetOf(root)}
              >
                <code class="truncate">{nameOf(symbol)}</code>
                <span class="truncate">{format.splitPath(id)[1]}</span>
              </CodeLink>
              {expander(symbol, "callees")}
            </>
          );
        }}
      </Diagram>
      <p class="muted small">
        Calls run from left to right, and dashed ones are uncertain. Press + on the left of a box
        for its callers, or on the right for its callees.
      </p>
    </>
  );
}
