import { GitCompareArrows } from "lucide";
import { useLayoutEffect } from "preact/hooks";
import { KindIcon } from "../code/KindIcon";
import { engine, type SymbolChange } from "../engine";
import { PathLabel } from "../files/PathLabel";
import { CodeLink } from "../place";
import { Badge, Empty, format } from "../ui";
import { VirtualList } from "../ui/VirtualList";
import { describeChanges } from "./refreshes";

const TONES = { added: "success", changed: "warning", renamed: "info", removed: "danger" } as const;

export function Changes() {
  // Only on leaving, so that the list keeps growing while it is in view.
  useLayoutEffect(() => () => void engine.markChangesSeen(), []);
  const changes = engine.changes.value;
  if (changes.length === 0) {
    return (
      <Empty icon={GitCompareArrows} title="No changes to show">
        <p>
          This lists what is added, changed, renamed or removed while the project is open in this
          tab.
        </p>
      </Empty>
    );
  }
  return (
    <>
      <div class="page-head">
        <h2 class="page-title">What has changed</h2>
        <p class="muted truncate">{describeChanges(changes)}</p>
      </div>
      <VirtualList
        items={changes}
        rowHeight={52}
        role="list"
        aria-label="Changed symbols"
        tabIndex={0}
      >
        {(change) => <Row {...change} />}
      </VirtualList>
    </>
  );
}

function Row({ change, kind, path, line, qualified_name, formerly }: SymbolChange) {
  const name = qualified_name || format.splitPath(path)[1];
  return (
    <div class="change-row row" role="listitem">
      <Badge tone={TONES[change]}>{change}</Badge>
      <KindIcon kind={kind} />
      <div class="change-text">
        <code class="truncate" title={formerly ? `${name}, was ${formerly}` : name}>
          {change === "removed" ? (
            name
          ) : (
            <CodeLink path={path} line={line}>
              {name}
            </CodeLink>
          )}
          {formerly && <span class="muted"> was {formerly}</span>}
        </code>
        <span class="muted small row">
          <PathLabel path={kind === "file" ? path : `${path}:${line}`} />
        </span>
      </div>
    </div>
  );
}
