/** Lays a tree of calls out as the rows that are in sight. */
import type { CallNode, CallStep } from "../engine";

export interface Row {
  /** The places of the steps that lead to it, as in `0.3.1`. */
  key: string;
  depth: number;
  step: CallStep;
  /** The function in whose code it stands. A root has none. */
  caller: CallNode | null;
  /** Null if nothing is below it. */
  isOpen: boolean | null;
}

/** As many levels are open at first as fit into this many rows. */
const ROWS_AT_FIRST = 40;
const DEEPEST_AT_FIRST = 10;

/** `toggled` holds the keys of the rows that the user has opened or closed. */
export function rowsOf(roots: CallNode[], onlyResources: boolean, toggled: string[]): Row[] {
  const isWanted = (step: CallStep) =>
    !onlyResources ||
    step.kind === "access" ||
    step.node.via === "request" ||
    step.node.reaches.length > 0;

  function layOut(isOpen: (key: string, depth: number) => boolean): Row[] {
    const rowsBelow = (
      step: CallStep,
      key: string,
      depth: number,
      caller: CallNode | null,
    ): Row[] => {
      const node = step.kind === "call" ? step.node : null;
      const row = {
        key,
        depth,
        step,
        caller,
        isOpen: node?.steps.some(isWanted) ? isOpen(key, depth) : null,
      };
      if (!node || !row.isOpen) return [row];
      const below = node.steps.flatMap((inner, at) =>
        isWanted(inner) ? rowsBelow(inner, `${key}.${at}`, depth + 1, node) : [],
      );
      return [row, ...below];
    };
    return roots.flatMap((node, at) => rowsBelow({ kind: "call", node }, `${at}`, 0, null));
  }

  let levels = DEEPEST_AT_FIRST;
  while (levels > 1 && layOut((_, depth) => depth < levels).length > ROWS_AT_FIRST) levels--;
  return layOut((key, depth) => depth < levels !== toggled.includes(key));
}
