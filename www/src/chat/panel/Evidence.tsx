/** Under an answer: what the checks flagged, and the code that the model was given. */
import { ShieldCheck } from "lucide";
import { useState } from "preact/hooks";
import type { Finding } from "../../engine";
import { CodeLink } from "../../place";
import { format, Icon, Notice } from "../../ui";
import { answerOf, placeOf, sourcesOf } from "../conversation/turns";
import type { Source, Turn } from "../conversation/types";

const SOURCES_AT_FIRST = 4;

export function Evidence({ turn }: { turn: Turn }) {
  const [showsAll, setShowsAll] = useState(false);
  if (!answerOf(turn)) return null;
  const findings = turn.findings ?? [];
  const flags = findings.filter(({ verdict }) => verdict === "flagged");
  const given = sourcesOf(turn);
  const cited = given.filter((source) => isCited(source, findings));
  const sources = [...new Set([...cited, ...given])];
  // Beside cited code, the rest of a search would pass for what the answer rests on.
  const atFirst = Math.min(SOURCES_AT_FIRST, cited.length || given.length);
  const hidden = showsAll ? 0 : sources.length - atFirst;
  return (
    <>
      {flags.length > 0 && (
        <Notice tone="warning">
          <strong>Not backed by the code</strong>
          <ul class="chat-flags">
            {flags.map(({ message }, at) => (
              <li key={at} data-testid="flag">
                {message}
              </li>
            ))}
          </ul>
        </Notice>
      )}
      {sources.length > 0 && (
        <div class="chat-evidence" data-testid="sources">
          <div class="row">
            <h3 class="eyebrow">Sources</h3>
            {turn.findings && <Verified findings={findings} />}
          </div>
          <SourceList sources={sources.slice(0, sources.length - hidden)} />
          {hidden > 0 && (
            <button type="button" class="chat-more" onClick={() => setShowsAll(true)}>
              {format.number(hidden)} more that the model was given
            </button>
          )}
        </div>
      )}
    </>
  );
}

export function SourceList({ sources }: { sources: Source[] }) {
  return (
    <ul class="chat-sources">
      {sources.map((source, at) => {
        const [folder, name] = format.splitPath(source.path);
        return (
          <li key={at}>
            <CodeLink
              class="row"
              path={source.path}
              line={source.start_line}
              endLine={source.end_line}
              title={placeOf(source) + (source.form === "signature" ? ", signature only" : "")}
            >
              <code>
                <span class="truncate muted">{folder}</span>
                <span class="truncate">{name}</span>
                <span class="chat-lines">{placeOf(source).slice(source.path.length)}</span>
              </code>
              <span class="truncate muted push">{source.name}</span>
            </CodeLink>
          </li>
        );
      })}
    </ul>
  );
}

function Verified({ findings }: { findings: Finding[] }) {
  const counts = (["citation", "quote"] as const).flatMap((noun) => {
    const good = findings.filter((f) => f.subject === noun && f.verdict === "verified");
    return good.length > 0 ? [format.count(good.length, noun)] : [];
  });
  if (counts.length === 0) {
    const fails = findings.some((f) => f.subject === "citation" && f.verdict === "flagged");
    const words = fails ? "No citation passed the check" : "The answer cites no lines";
    return <span class="chat-verified push">{words}</span>;
  }
  return (
    <span class="chat-verified row push">
      <Icon of={ShieldCheck} size={14} />
      {counts.join(" and ")} checked
    </span>
  );
}

function isCited({ path, start_line, end_line }: Source, findings: Finding[]): boolean {
  return findings.some(
    ({ place, file }) =>
      file === path ||
      (place?.path === path && place.start_line <= end_line && start_line <= place.end_line),
  );
}
