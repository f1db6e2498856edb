import { MessageSquare, Search } from "lucide";
import type { ComponentChildren } from "preact";
import { useAnswer } from "../answers";
import { SymbolLink, targetOf } from "../code/SymbolLink";
import { type CentralSymbol, engine, type ProjectPart } from "../engine";
import { tree } from "../files/store";
import { Link, OVERVIEW } from "../place";
import { searchFor } from "../search/store";
import { ask } from "../shell/ask";
import { classes, format, Icon, IconButton, lazy, Loading, Notice } from "../ui";
import { ScrollPane } from "../ui/ScrollPane";
import { EntryPoints } from "./EntryPoints";
import { Introduction } from "./Introduction";
import "./overview.css";
import { Parts } from "./Parts";
import { shortName } from "./shortName";
import { shortPath } from "./shortPath";
import { Treemap } from "./Treemap";

const ModuleGraph = lazy(async () => (await import("./ModuleGraph")).ModuleGraph);

const LISTED_SYMBOLS = 8;

export function Overview() {
  const { value: facts, error } = useAnswer("overview", () => engine.query.overview());
  if (error) return <Notice tone="danger">{error}</Notice>;
  if (!facts) return <Loading label="Surveying the project" />;
  // This page is the answer to that one, and no search is.
  const questions = facts.questions.filter((question) => !question.includes("an overview"));
  const hasEntries = facts.entry_points.length + facts.route_count > 0;
  return (
    <ScrollPane keptAs="overview">
      <div class="overview">
        <Introduction facts={facts} />
        {facts.parts.length > 0 && (
          <Card wide title="Parts">
            <Parts parts={facts.parts} />
          </Card>
        )}
        <Card title="Most central" empty={facts.central.length === 0 && "No symbols were found."}>
          {facts.central.slice(0, LISTED_SYMBOLS).map((central) => (
            <Central key={targetOf(central.symbol)} {...central} parts={facts.parts} />
          ))}
        </Card>
        <Card
          title="Questions to start with"
          empty={questions.length === 0 && "Ask your own in the search box."}
        >
          {questions.map((question) => (
            <Question key={question} text={question} />
          ))}
        </Card>
        <Card wide title="Entry points" empty={!hasEntries && "None was recognised."}>
          <EntryPoints facts={facts} />
        </Card>
        <section class="overview-map wide" aria-label="Map of the files">
          {tree.value && <Treemap root={tree.value} />}
        </section>
        <Card
          wide
          title="Which modules call which"
          empty={facts.dependencies.length === 0 && "No calls between modules were found."}
        >
          <ModuleGraph modules={facts.modules} dependencies={facts.dependencies} />
        </Card>
      </div>
    </ScrollPane>
  );
}

function Card(props: {
  title: string;
  empty?: string | false;
  wide?: boolean;
  children: ComponentChildren;
}) {
  return (
    <section class={classes("card", props.wide && "wide")} aria-label={props.title}>
      <h3 class="eyebrow">{props.title}</h3>
      {props.empty ? <p class="muted small">{props.empty}</p> : props.children}
    </section>
  );
}

function Central({ symbol, uses, parts }: CentralSymbol & { parts: ProjectPart[] }) {
  const name = shortName(symbol);
  return (
    <div class="central-symbol row">
      <SymbolLink symbol={{ ...symbol, qualified_name: name }}>
        {shortPath(symbol.path, parts)}
      </SymbolLink>
      <Link class="list-row row" to={{ ...OVERVIEW, view: "uses", of: targetOf(symbol) }}>
        {uses === undefined ? "Uses" : format.count(uses, "use")}
        <span class="visually-hidden"> of {name}</span>
      </Link>
    </div>
  );
}

function Question({ text }: { text: string }) {
  return (
    <div class="question row">
      <button type="button" class="list-row row" onClick={() => searchFor(text)}>
        <Icon of={Search} size={14} />
        <span>{text.split("`").map((piece, at) => (at % 2 ? <code>{piece}</code> : piece))}</span>
      </button>
      <IconButton
        small
        icon={MessageSquare}
        label="Ask this in the chat"
        onClick={() => ask({ question: text })}
      />
    </div>
  );
}
