import { Copy, MessageSquare, Network, Sparkles, TextSearch } from "lucide";
import { useState } from "preact/hooks";
import { useAnswer } from "../answers";
import { Highlighted } from "../code/Highlighted";
import { KindIcon } from "../code/KindIcon";
import { nameOf, targetOf } from "../code/SymbolLink";
import { type CallSite, engine, type SymbolInfo } from "../engine";
import { CodeLink } from "../place";
import { searchFor } from "../search/store";
import { wholeWord } from "../search/suggestions";
import { ask } from "../shell/ask";
import { graphRoot } from "../shell/panels";
import { Badge, Button, copyText, format, IconButton, Loading, Notice, toast } from "../ui";
import type { Side } from "./subgraph";

const FIRST_SHOWN = 20;
const MORE_SHOWN = 100;

export function Calls({ symbol }: { symbol: SymbolInfo }) {
  const target = targetOf(symbol);
  return (
    <div class="pane-scroll calls">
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
      <CallList side="callers" target={target} />
      <CallList side="callees" target={target} />
    </div>
  );
}

function CallList({ side, target }: { side: Side; target: string }) {
  const { value, error } = useAnswer(target, () => engine.query[side](target));
  const [shown, setShown] = useState(FIRST_SHOWN);
  const title = side === "callers" ? "Callers" : "Callees";
  const calls = value?.calls.filter((call) => call.to) ?? [];
  const outside = [...new Set(value?.calls.filter((call) => !call.to).map((call) => call.name))];

  async function copyAll() {
    const lines = calls.map(
      ({ path, line, text, confidence }) =>
        `${path}:${line}: ${text}${confidence === "possible" ? "  (possible)" : ""}`,
    );
    if (await copyText(lines.join("\n"))) toast(`Copied ${format.count(lines.length, "call")}.`);
  }

  return (
    <section class="call-list" aria-label={title} tabIndex={-1}>
      <div class="call-list-head row">
        <h4 class="eyebrow">{title}</h4>
        {value && <Badge>{format.number(calls.length)}</Badge>}
        {calls.length > 0 && (
          <IconButton
            small
            class="push"
            icon={Copy}
            label={`Copy all ${side}`}
            onClick={() => void copyAll()}
          />
        )}
      </div>
      {error && <Notice tone="warning">{error}</Notice>}
      {!value && !error && <Loading />}
      {value && calls.length === 0 && <p class="muted small">None in this project.</p>}
      {calls.slice(0, shown).map((call, at) => (
        <CallRow
          key={at}
          call={call}
          other={(side === "callers" ? call.from : call.to) ?? call.from}
          side={side}
        />
      ))}
      {calls.length > shown && (
        <Button small variant="quiet" onClick={() => setShown(shown + MORE_SHOWN)}>
          Show more of the {format.number(calls.length)}
        </Button>
      )}
      {outside.length > 0 && <p class="muted small">Outside the project: {outside.join(", ")}</p>}
    </section>
  );
}

/** A caller's row leads to its call, and a callee's to its definition. */
function CallRow({ call, other, side }: { call: CallSite; other: SymbolInfo; side: Side }) {
  const { path, line } = side === "callers" ? call : other;
  return (
    <CodeLink class="list-row call" path={path} line={line} title={`${path}:${line}`}>
      <span class="row">
        <span class="list-name truncate">{nameOf(other)}</span>
        {call.confidence === "possible" && (
          <Badge tone="warning" title="The call may go to something else of this name.">
            possible
          </Badge>
        )}
        <span class="list-detail truncate">{format.splitPath(path)[1]}</span>
      </span>
      <code class="truncate">
        <span class="muted">{call.line} </span>
        <Highlighted text={call.text} language={call.from.language} />
      </code>
    </CodeLink>
  );
}
