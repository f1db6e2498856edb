import { KindIcon } from "../code/KindIcon";
import type { FileView, SymbolInfo } from "../engine";
import { CodeLink } from "../place";
import { VirtualList } from "../ui/VirtualList";

export function Outline({ file, current }: { file: FileView; current: SymbolInfo | null }) {
  const { outline, path } = file;
  if (outline.length === 0) {
    return <p class="inspector-hint muted small">This file has no definitions or headings.</p>;
  }
  const active = outline.findIndex((item) => item.symbol === current);
  return (
    <VirtualList
      key={path}
      keptAs={`outline of ${path}`}
      items={outline}
      rowHeight={28}
      active={active}
      role="group"
      aria-label="Outline"
    >
      {({ symbol, depth }, index) => (
        <CodeLink
          class="list-row row"
          style={{ paddingInlineStart: `${8 + 14 * Math.min(depth, 6)}px` }}
          path={path}
          line={symbol.line}
          title={symbol.signature}
          aria-current={index === active}
        >
          <KindIcon kind={symbol.kind} />
          <code class="list-name truncate">{symbol.name}</code>
          <span class="list-detail">{symbol.line}</span>
        </CodeLink>
      )}
    </VirtualList>
  );
}
