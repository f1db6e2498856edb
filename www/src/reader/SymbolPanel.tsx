import { MessageSquare, Network, Sparkles, TextSearch } from "lucide";
import { CallTreeLink } from "../call-tree/CallTreeLink";
import { KindIcon } from "../code/KindIcon";
import { nameOf, targetOf } from "../code/SymbolLink";
import type { SymbolInfo } from "../engine";
import { searchFor } from "../search/store";
import { wholeWord } from "../search/suggestions";
import { ask } from "../shell/ask";
import { graphRoot } from "../shell/panels";
import { Button } from "../ui";
import { ScrollPane } from "../ui/ScrollPane";
import { Callees, References } from "./References";

/** What uses a definition, and what it calls. */
export function SymbolPanel({ symbol }: { symbol: SymbolInfo }) {
  const target = targetOf(symbol);
  // A field may share its line with a method, or stand within one.
  const exactly = symbol.kind === "property" ? `${target}:${symbol.name}` : target;
  return (
    <ScrollPane class="calls" keptAs={`references of ${exactly}`}>
      <div class="calls-head stack">
        <h3 class="row">
          <KindIcon kind={symbol.kind} />
          <code>{nameOf(symbol)}</code>
        </h3>
        {symbol.summary && <p class="muted small">{symbol.summary}</p>}
        <div class="row wrap">
          <Button small icon={Network} onClick={() => (graphRoot.value = symbol)}>
            Call graph
          </Button>
          <CallTreeLink target={exactly} />
          <Button
            small
            icon={TextSearch}
            title="Every line with this name: imports, types and comments too"
            onClick={() => searchFor(wholeWord(symbol.name))}
          >
            Mentions
          </Button>
          <Button small icon={Sparkles} onClick={() => searchFor(`like:${target}`)}>
            Similar
          </Button>
          <Button small icon={MessageSquare} onClick={() => ask({ pins: [target] })}>
            Ask
          </Button>
        </div>
      </div>
      <References target={exactly} />
      <Callees target={exactly} />
    </ScrollPane>
  );
}
