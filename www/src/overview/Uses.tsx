import { useAnswer } from "../answers";
import { SymbolLink, targetOf } from "../code/SymbolLink";
import { engine } from "../engine";
import "../reader/reader.css";
import { References } from "../reader/References";
import { format, Loading } from "../ui";
import { ScrollPane } from "../ui/ScrollPane";
import "./overview.css";
import { shortName } from "./shortName";
import { Unanswered } from "./Unanswered";

/** Every use of a symbol, under the count that the overview gives for it. */
export function Uses({ target }: { target: string }) {
  const { value, error } = useAnswer(target, () => engine.query.references({ target }));
  if (error) return <Unanswered title="These uses cannot be shown" reason={error} />;
  if (!value) return <Loading />;
  return (
    <>
      <div class="page-head stack">
        <h2 class="page-title">
          {format.count(value.references.length, "use")} of{" "}
          {value.symbols.map(shortName).join(", ")}
        </h2>
        {value.symbols.map((symbol) => (
          <SymbolLink key={targetOf(symbol)} symbol={symbol} />
        ))}
      </div>
      <ScrollPane keptAs={`uses of ${target}`} class="calls uses">
        <References key={target} target={target} />
      </ScrollPane>
    </>
  );
}
