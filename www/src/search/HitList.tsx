import { useEffect, useState } from "preact/hooks";
import { PathLabel } from "../files/PathLabel";
import { HitView } from "./HitView";
import { groups } from "./store";

/** The first rendering is the slowest, so a new list takes several frames, top first. */
const FIRST_ROWS = 10;

/** The document has the hits in rank order, for screen readers and scripts; CSS groups them. */
export function HitList() {
  const all = groups.value.flatMap((group) => group.hits);
  const rows = useRowsSoFar(groups.value.length + all.length);
  const isDue = ({ position }: { position: number }) => position < rows;
  const ranked = all.filter(isDue).sort((a, b) => a.rank - b.rank);
  return (
    <div class="hits">
      {groups.value.filter(isDue).map(({ path, position }) => (
        <div key={position} class="hit-file row" style={{ order: position }} aria-hidden="true">
          <PathLabel path={path} />
        </div>
      ))}
      {ranked.map((member) => (
        <HitView key={member.id} {...member} />
      ))}
    </div>
  );
}

function useRowsSoFar(total: number): number {
  const [rows, setRows] = useState(FIRST_ROWS);
  useEffect(() => setRows(rows < total ? 2 * rows : Infinity), [rows]);
  return rows;
}
