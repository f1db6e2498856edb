import { RotateCcw, Trash2 } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { useAnswer } from "../../answers";
import { engine, type SummaryRow } from "../../engine";
import { Button, format, IconButton, Notice } from "../../ui";
import { summariesVersion } from "./orders";

const MOST_ROWS = 50;

interface Props {
  project: string;
  /** Absent while a job writes, when the list only shows. */
  onRedo?: (row: SummaryRow) => void;
}

/** The summaries that are written, to read, redo and remove. */
export function SummaryList({ project, onRedo }: Props) {
  const [filter, setFilter] = useState("");
  const { value: found, error } = useAnswer(`${summariesVersion.value} ${filter}`, () =>
    engine.query.summaries({ filter, top: MOST_ROWS }),
  );
  if (error) return <Notice tone="danger">{error}</Notice>;
  if (!found?.total) return null;

  const remove = (only?: string) =>
    void engine.removeSummaries(project, only).then(() => summariesVersion.value++);
  return (
    <details class="chat-summaries">
      <summary>Written summaries ({format.number(found.total)})</summary>
      <div class="stack">
        <input
          type="search"
          aria-label="Filter the summaries"
          placeholder="Filter by name, path or words"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <ul>
          {found.rows.map((row) => (
            <li key={row.key} class="row" data-testid="summary">
              <div>
                <p class="small">
                  <code>{row.name}</code> <span class="muted">{`${row.path}:${row.line}`}</span>
                </p>
                <p dir="auto">{row.summary}</p>
              </div>
              {onRedo && (
                <>
                  <IconButton
                    small
                    icon={RotateCcw}
                    label={`Redo the summary of ${row.name}`}
                    onClick={() => onRedo(row)}
                  />
                  <IconButton
                    small
                    icon={Trash2}
                    label={`Remove the summary of ${row.name}`}
                    onClick={() => remove(row.key)}
                  />
                </>
              )}
            </li>
          ))}
        </ul>
        {found.matching === 0 && <p class="muted small">No summary matches.</p>}
        {found.matching > found.rows.length && (
          <p class="muted small">
            The filter finds the other {format.number(found.matching - found.rows.length)}.
          </p>
        )}
        {onRedo && <RemoveAll total={found.total} onRemove={() => remove()} />}
      </div>
    </details>
  );
}

function RemoveAll({ total, onRemove }: { total: number; onRemove: () => void }) {
  const [isAsking, setAsking] = useState(false);
  useEffect(() => setAsking(false), [total]);
  return (
    <div class="row">
      {isAsking && (
        <span class="small">
          Remove all {format.number(total)}? Writing them again sends their code again.
        </span>
      )}
      <Button small onClick={() => setAsking(!isAsking)}>
        {isAsking ? "Keep" : "Remove all…"}
      </Button>
      {isAsking && (
        <Button small variant="danger" onClick={onRemove}>
          Remove
        </Button>
      )}
    </div>
  );
}
