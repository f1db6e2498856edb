import { GitCompareArrows } from "lucide";
import { KindIcon } from "../code/KindIcon";
import { engine, type SymbolChange } from "../engine";
import { CodeLink } from "../place";
import { Badge, Empty, format } from "../ui";
import { VirtualList } from "../ui/VirtualList";
import { describeChanges } from "./ChangesBanner";

const TONES = { added: "success", changed: "warning", removed: "danger" } as const;

export function Changes() {
  const changes = engine.changes.value ?? [];
  if (changes.length === 0) {
    return (
      <Empty icon={GitCompareArrows} title="No changes to show">
        <p>After a refresh, this lists the symbols that were added, changed or removed.</p>
      </Empty>
    );
  }
  return (
    <>
      <div class="page-head">
        <h2 class="page-title">What the last refresh changed</h2>
        <p class="muted">{describeChanges(changes)}</p>
      </div>
      <VirtualList
        items={changes}
        rowHeight={36}
        role="list"
        aria-label="Changed symbols"
        tabIndex={0}
      >
        {(change) => <Row {...change} />}
      </VirtualList>
    </>
  );
}

function Row({ change, kind, path, line, qualified_name }: SymbolChange) {
  const name = qualified_name || format.splitPath(path)[1];
  return (
    <div class="change-row row" role="listitem">
      <Badge tone={TONES[change]}>{change}</Badge>
      <KindIcon kind={kind} />
      <code class="truncate">
        {change === "removed" ? (
          name
        ) : (
          <CodeLink path={path} line={line}>
            {name}
          </CodeLink>
        )}
      </code>
      <span class="list-detail truncate">
        {path}:{line}
      </span>
    </div>
  );
}
