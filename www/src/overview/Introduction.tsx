import { BookOpen } from "lucide";
import { engine, type Overview } from "../engine";
import { tree } from "../files/store";
import { CodeLink } from "../place";
import { format, Icon } from "../ui";
import { Languages } from "./Languages";

/** What the project is: its size, its own words about itself, and what it is made with. */
export function Introduction({ facts }: { facts: Overview }) {
  const project = engine.project.value;
  const readme =
    facts.description?.source ??
    tree.value?.children?.find(({ path }) => /^readme(\.\w+)?$/i.test(path));
  const counts = [
    format.count(facts.files, "file"),
    format.count(facts.lines, "line"),
    format.count(facts.symbols, "symbol"),
    project && `indexed ${format.age(project.refreshedAt)}`,
  ];
  return (
    <section class="stack wide" aria-label="About the project">
      <div class="overview-title row wrap">
        <h2 class="page-title">{project?.name}</h2>
        <p class="muted">{counts.join(" · ")}</p>
        {readme && (
          <CodeLink class="button small push" path={readme.path}>
            <Icon of={BookOpen} size={14} /> {readme.path}
          </CodeLink>
        )}
      </div>
      {facts.description && <p class="overview-description">{facts.description.text}</p>}
      {facts.frameworks.length > 0 && (
        <ul class="frameworks row wrap" aria-label="Frameworks">
          {facts.frameworks.map(({ name, source }) => (
            <li key={name}>
              <CodeLink
                class="badge"
                data-tone="info"
                title={`Named in ${source.path}`}
                {...source}
              >
                {name}
              </CodeLink>
            </li>
          ))}
        </ul>
      )}
      <Languages shares={facts.languages} />
    </section>
  );
}
