import type { ComponentChildren } from "preact";
import { kept } from "../place";
import { classes, format } from "../ui";

/** The first few of `items`, and a button that shows them all. */
export function ShortList<Item>(props: {
  /** What the items are, such as "jobs". */
  noun: string;
  items: Item[];
  few: number;
  class?: string;
  children: (item: Item) => ComponentChildren;
}) {
  const { noun, items, few, children } = props;
  const whole = kept(`all ${noun}`, false);
  const isWhole = whole.value;
  const isLong = items.length > few + 1;
  return (
    <>
      <ul class={classes("short-list", props.class)}>
        {(isLong && !isWhole ? items.slice(0, few) : items).map((item, at) => (
          <li key={at}>{children(item)}</li>
        ))}
      </ul>
      {isLong && (
        <button
          type="button"
          class="list-row more-link"
          aria-expanded={isWhole}
          onClick={() => (whole.value = !isWhole)}
        >
          {isWhole ? `Fewer ${noun}` : `All ${format.number(items.length)} ${noun}`}
        </button>
      )}
    </>
  );
}
