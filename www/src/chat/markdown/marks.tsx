/** Shows in the text what the checks found: a link for a good citation, a flag for the rest. */
import { TriangleAlert } from "lucide";
import type { ComponentChildren } from "preact";
import type { Finding } from "../../engine";
import { CodeLink } from "../../place";
import { Icon } from "../../ui";

export type Mark = (text: string) => ComponentChildren;

export function markerFor(findings: Finding[]): Mark {
  const inline = findings.filter(({ subject }) => subject !== "quote");
  if (inline.length === 0) return (text) => text;
  const byText = new Map(inline.map((finding) => [finding.text, finding]));
  const longestFirst = [...byText.keys()].sort((a, b) => b.length - a.length);
  const choices = longestFirst.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`(?<!\\w)(${choices.join("|")})(?!\\w)`);
  return (text) =>
    text.split(pattern).map((piece, at) => {
      const finding = at % 2 === 1 && byText.get(piece);
      return finding ? <Marked finding={finding} /> : piece;
    });
}

function Marked({ finding: { text, verdict, place, message } }: { finding: Finding }) {
  if (verdict === "verified" && place) {
    return (
      <CodeLink
        class="chat-citation"
        path={place.path}
        line={place.start_line}
        endLine={place.end_line}
        title={message}
      >
        {text}
      </CodeLink>
    );
  }
  return (
    <span class="chat-flag" title={message}>
      {text}
      <Icon of={TriangleAlert} size={12} />
    </span>
  );
}
