import {
  defaultRangeExtractor,
  elementScroll,
  observeElementOffset,
  observeElementRect,
  type Range,
  Virtualizer,
} from "@tanstack/virtual-core";
import type { ComponentChildren, HTMLAttributes } from "preact";
import { useCallback, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import { useKeptScroll } from "../place/kept";

type VirtualListProps<Item> = Omit<HTMLAttributes<HTMLDivElement>, "children" | "class"> & {
  items: readonly Item[];
  rowHeight: number;
  /** A row that is always rendered, and is scrolled to when it changes. */
  active?: number;
  /** The name under which its scroll is kept, if its label will not do. */
  keptAs?: string;
  children: (item: Item, index: number) => ComponentChildren;
};

/** Renders only the rows in sight. */
export function VirtualList<Item>(props: VirtualListProps<Item>) {
  const { items, rowHeight, active = -1, keptAs, children, ...rest } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const options = {
    count: items.length,
    overscan: 8,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    rangeExtractor: useCallback(
      (range: Range) => {
        const rows = defaultRangeExtractor(range);
        const isMissing = active >= 0 && active < range.count && !rows.includes(active);
        return isMissing ? [...rows, active].sort((a, b) => a - b) : rows;
      },
      [active],
    ),
    onChange: () => redraw(),
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
  };
  const [list] = useState(() => new Virtualizer<HTMLDivElement, HTMLDivElement>(options));
  list.setOptions(options);
  useLayoutEffect(() => list._didMount(), []);
  useLayoutEffect(() => list._willUpdate());
  useLayoutEffect(() => {
    if (active >= 0) list.scrollToIndex(active);
  }, [active]);
  useKeptScroll(scroller, active < 0 ? (keptAs ?? String(rest["aria-label"])) : null);

  return (
    <div ref={scroller} class="virtual-list" {...rest}>
      <div style={{ position: "relative", height: `${list.getTotalSize()}px` }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            class="virtual-row"
            style={{ top: `${start}px`, height: `${rowHeight}px` }}
          >
            {children(items[index] as Item, index)}
          </div>
        ))}
      </div>
    </div>
  );
}
