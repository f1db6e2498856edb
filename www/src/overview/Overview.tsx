import { BookOpen, MessageSquare, Search } from "lucide";
import type { ComponentChildren } from "preact";
import { useAnswer } from "../answers";
import { SymbolLink, targetOf } from "../code/SymbolLink";
import { engine, type Overview as Facts } from "../engine";
import { tree } from "../files/store";
import { CodeLink } from "../place";
import { searchFor } from "../search/store";
import { ask } from "../shell/ask";
import { classes, format, Icon, IconButton, lazy, Loading, Notice } from "../ui";
import { Languages } from "./Languages";
import "./overview.css";
import { Treemap } from "./Treemap";

const ModuleGraph = lazy(async () => (await import("./ModuleGraph")).ModuleGraph);

const LISTED_SYMBOLS = 8;

export function Overview() {
  const { value: facts, error } = useAnswer("overview", () => engine.query.overview());
  if (error) return <Notice tone="danger">{error}</Notice>;
  if (!facts) return <Loading label="Surveying the project" />;
  // This page is the answer to that one, and no search is.
  const questions = facts.questions.filter((question) => !question.includes("an overview"));
  return (
    <div class="pane-scroll">
      <div class="overview">
        <Heading facts={facts} />
        <section class="overview-map wide" aria-label="Map of the files">
          {tree.value && <Treemap root={tree.value} />}
        </section>
        <Card title="Entry points" empty={facts.entry_points.length === 0 && "None stands out."}>
          {facts.entry_points.slice(0, LISTED_SYMBOLS).map((symbol) => (
            <SymbolLink key={targetOf(symbol)} symbol={symbol} />
          ))}
        </Card>
        <Card title="Most central" empty={facts.central.length === 0 && "No calls were found."}>
          {facts.central.slice(0, LISTED_SYMBOLS).map(({ symbol, callers }) => (
            <SymbolLink key={targetOf(symbol)} symbol={symbol}>
              {format.count(callers, "caller")}
            </SymbolLink>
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
        <Card
          wide
          title="Which modules call which"
          empty={facts.dependencies.length === 0 && "No calls between modules were found."}
        >
          <ModuleGraph modules={facts.modules} dependencies={facts.dependencies} />
        </Card>
      </div>
    </div>
  );
}

function Heading({ facts }: { facts: Facts }) {
  const project = engine.project.value;
  const readme = tree.value?.children?.find(({ path }) => /^readme(\.\w+)?$/i.test(path));
  const counts = [
    format.count(facts.files, "file"),
    format.count(facts.lines, "line"),
    format.count(facts.symbols, "symbol"),
    project && `indexed ${format.age(project.refreshedAt)}`,
  ];
  return (
    <div class="stack wide">
      <div class="overview-title row wrap">
        <h2 class="page-title">{project?.name}</h2>
        <p class="muted">{counts.join(" · ")}</p>
        {readme && (
          <CodeLink class="button small push" path={readme.path}>
            <Icon of={BookOpen} size={14} /> {readme.name}
          </CodeLink>
        )}
      </div>
      <Languages shares={facts.languages} />
    </div>
  );
}

function Card(props: {
  title: string;
  empty: string | false;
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

function Question({ text }: { text: string }) {
  return (
    <div class="question row">
      <button type="button" class="list-row row" onClick={() => searchFor(text)}>
        <Icon of={Search} size={14} />
        {text}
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
