import { Plus, X } from "lucide";
import type { QueryKind, SearchResponse } from "../engine";
import { Icon } from "../ui";
import { searchFor } from "./store";
import { suggestFilters, withoutFilter } from "./suggestions";

const FILTERABLE: QueryKind[] = ["words", "exact", "regex", "similar", "filters"];

/** The filters in force, and some worth adding. The query's text is their only state. */
export function Filters({ response }: { response: SearchResponse }) {
  const { query, filters, kind } = response;
  if (!FILTERABLE.includes(kind)) return null;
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
      {suggestFilters(response).map((text) => (
        <button
          key={text}
          type="button"
          class="chip"
          aria-label={`Add filter ${text}`}
          onClick={() => searchFor(`${query.trim()} ${text}`)}
        >
          <Icon of={Plus} size={12} /> {text}
        </button>
      ))}
    </div>
  );
}
