import { Plus, Quote, X } from "lucide";
import type { SearchResponse } from "../engine";
import { format, Icon } from "../ui";
import { searchFor } from "./store";
import { withoutFilter } from "./suggestions";
import { withText } from "./Switches";

/** The filters in force, and some worth adding. The query's text is their only state. */
export function Filters({ response }: { response: SearchResponse }) {
  const { query, filters, kind, breakdown } = response;
  const { text = "", suggestions = [] } = breakdown ?? {};
  const canBeQuoted = kind === "words" && !text.includes("\n");
  if (!canBeQuoted && filters.length + suggestions.length === 0) return null;
  // What follows a diff is a part of it.
  const withFilter = (filter: string) =>
    kind === "diff" ? `${filter}\n${query}` : `${query.trim()} ${filter}`;
  return (
    <div class="chips row" role="group" aria-label="Filters">
      {filters.map(({ text }) => (
        <button
          key={text}
          type="button"
          class="chip active"
          aria-label={`Remove filter ${text}`}
          onClick={() => searchFor(withoutFilter(query, text))}
        >
          {text} <Icon of={X} size={12} />
        </button>
      ))}
      {canBeQuoted && (
        <button
          type="button"
          class="chip"
          title="Find every line with just this text"
          onClick={() => searchFor(withText(response, `"${text}"`))}
        >
          <Icon of={Quote} size={12} /> Exact text
        </button>
      )}
      {suggestions.map(({ filter, count }) => (
        <button
          key={filter}
          type="button"
          class="chip"
          aria-label={`Add filter ${filter}`}
          onClick={() => searchFor(withFilter(filter))}
        >
          <Icon of={Plus} size={12} /> {filter}
          {count && <b>{format.number(count)}</b>}
        </button>
      ))}
    </div>
  );
}
