/** The part of the call graph that the user has unfolded. */
import { targetOf } from "../code/SymbolLink";
import type { Arrow } from "../diagram/layout";
import type { Reference, SymbolInfo } from "../engine";

export type Side = "callers" | "callees";

export interface Subgraph {
  symbols: ReadonlyMap<string, SymbolInfo>;
  arrows: ReadonlyMap<string, Arrow>;
  /** By side and target: how many callers or callees are not shown. Absent until that side is unfolded. */
  hidden: ReadonlyMap<string, number>;
}

const NEW_AT_A_TIME = 8;

export function around(root: SymbolInfo): Subgraph {
  return { symbols: new Map([[targetOf(root), root]]), arrows: new Map(), hidden: new Map() };
}

/** Adds the next few of a symbol's callers or callees, and every arrow to those already shown. */
export function unfold(before: Subgraph, target: string, side: Side, calls: Reference[]): Subgraph {
  const [symbols, arrows] = [new Map(before.symbols), new Map(before.arrows)];
  const left = new Set<string>();
  for (const call of calls) {
    const other = side === "callers" ? call.from : call.to;
    if (!other) continue;
    const id = targetOf(other);
    if (!symbols.has(id) && symbols.size - before.symbols.size >= NEW_AT_A_TIME) {
      left.add(id);
      continue;
    }
    symbols.set(id, other);
    const [from, to] = side === "callers" ? [id, target] : [target, id];
    const key = `${from}\n${to}`;
    const uncertain = call.confidence !== "resolved" && (arrows.get(key)?.uncertain ?? true);
    arrows.set(key, { from, to, uncertain });
  }
  return { symbols, arrows, hidden: new Map(before.hidden).set(`${side} ${target}`, left.size) };
}

export function hiddenOn(shown: Subgraph, target: string, side: Side): number | undefined {
  return shown.hidden.get(`${side} ${target}`);
}
