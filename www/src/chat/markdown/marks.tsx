/** Shows in the text what the checks found: a link for a good citation, a flag for the rest. */
import { TriangleAlert } from "lucide";
import type { ComponentChildren } from "preact";
import type { Finding } from "../../engine";
import { CodeLink } from "../../place";
import { Icon } from "../../ui";
import type { Placed } from "./placed";

export function marked(text: string, all: Placed[] = []): ComponentChildren[] {
  let end = 0;
  const parts = all.flatMap(({ finding, offset }) => {
    const before = text.slice(end, offset);
    end = offset + finding.text.length;
    return [before, <Marked finding={finding} />];
  });
  return [...parts, text.slice(end)];
}

function Marked({ finding: { text, verdict, place, file, message } }: { finding: Finding }) {
  const path = place?.path ?? file;
  if (verdict === "verified" && path) {
    return (
      <CodeLink
        class="chat-citation"
        path={path}
        line={place?.start_line}
        endLine={place?.end_line}
        title={message}
      >
        {text}
      </CodeLink>
    );
  }
  if (verdict === "unsourced") {
    return (
      <span class="chat-unsourced" title={message}>
        {text}
      </span>
    );
  }
  return (
    <span class="chat-flag" title={message}>
      {text}
      <Icon of={TriangleAlert} size={12} />
    </span>
  );
}
