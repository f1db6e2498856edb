import { SearchX } from "lucide";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { engine, type QueryKind, type SearchResponse } from "../engine";
import { snippetForm } from "../settings/preferences";
import { announce, Button, Empty, format, Loading, Notice, Segmented } from "../ui";
import { CopyContext } from "./CopyContext";
import { Filters } from "./Filters";
import { HitList } from "./HitList";
import { QuerySyntax } from "./QuerySyntax";
import { answer, mayHaveMore, showMore } from "./store";

const KIND_NAMES: Record<QueryKind, string | null> = {
  words: null,
  exact: "Exact text",
  regex: "Regular expression",
  place: "Place",
  route: "Route",
  stack_trace: "Stack trace",
  diff: "Diff",
  similar: "Similar code",
  filters: null,
};

export function Results() {
  const { value: response, error, pending } = answer.value;
  const scroller = useRef<HTMLDivElement>(null);
  const summary = response ? summarise(response) : "";
  useLayoutEffect(() => scroller.current?.scrollTo(0, 0), [response?.query]);
  useEffect(() => announce(error ?? summary), [error, summary]);

  return (
    <section class="pane results" aria-label="Search results" aria-busy={pending} tabIndex={-1}>
      <div class="pane-bar row wrap">
        <h2 class="results-summary">{summary || "Search"}</h2>
        <div class="row push">
          <Segmented
            label="What each hit shows"
            options={{ signature: "Signature", body: "Body" }}
            value={snippetForm.value}
            onChange={(form) => (snippetForm.value = form)}
          />
          <CopyContext />
        </div>
      </div>
      <div class="pane-scroll" ref={scroller} tabIndex={response?.hits.length ? undefined : 0}>
        <div class="results-notes stack">
          {response && <Filters response={response} />}
          {error && <Notice tone="warning">{error}</Notice>}
          {response && <Notes response={response} />}
        </div>
        {response?.hits.length ? (
          <HitList />
        ) : (
          pending && !error && !response && <Loading label="Searching" />
        )}
        {response?.hits.length === 0 && (
          <Empty icon={SearchX} title={response.notes[0] ?? "Nothing was found."}>
            {response.notes.slice(1).map((note) => (
              <p key={note}>{note}</p>
            ))}
            <p>Try other words, or another kind of query:</p>
            <QuerySyntax />
          </Empty>
        )}
        {mayHaveMore.value && (
          <Button class="results-more" onClick={showMore}>
            Show more
          </Button>
        )}
      </div>
    </section>
  );
}

function Notes({ response }: { response: SearchResponse }) {
  const usesVectors = response.kind === "words" || response.kind === "similar";
  // Where there are no hits, the engine's notes are the explanation.
  const own = response.hits.length > 0 ? response.notes : [];
  const notes = [...own, usesVectors && describeSemanticStage()];
  return notes.map((note, at) => note && <Notice key={at}>{note}</Notice>);
}

function describeSemanticStage(): string | null {
  const status = engine.status.value;
  if (engine.ready.value === "semantic" || !status) return engine.queryNotice.value;
  if (status.embedded === 0) {
    const usual = "These hits come from keywords and the word table: nothing is embedded yet.";
    return engine.queryNotice.value ?? usual;
  }
  const percent = Math.min(99, Math.floor((100 * status.embedded) / status.texts));
  return `The model has read ${percent}% of the code so far. Keywords and the word table cover all of it.`;
}

function summarise({ kind, hits, total }: SearchResponse): string {
  const files = total?.files ?? new Set(hits.map((hit) => hit.path)).size;
  const found = total
    ? format.count(total.matches, "match", "matches")
    : format.count(hits.length, "hit");
  const counts = hits.length ? `${found} in ${format.count(files, "file")}` : "No hits";
  return KIND_NAMES[kind] ? `${KIND_NAMES[kind]}: ${counts}` : counts;
}
