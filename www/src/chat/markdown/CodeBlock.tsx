import { CircleCheck, Copy, PenLine, TriangleAlert } from "lucide";
import { useMemo } from "preact/hooks";
import { Highlighted } from "../../code/Highlighted";
import type { Finding } from "../../engine";
import { CodeLink } from "../../place";
import { copyText, Icon, IconButton, toast } from "../../ui";
import { placeOf } from "../conversation/turns";

interface Props {
  text: string;
  language: string;
  finding?: Finding;
}

const ICONS = { verified: CircleCheck, flagged: TriangleAlert, unsourced: PenLine };

/** Code in an answer, under a line that says whether the project has it. */
export function CodeBlock({ text, language, finding }: Props) {
  // The answer is drawn again as it grows, and finished blocks need not be coloured again.
  const code = useMemo(() => <Highlighted text={text} language={language} />, [text, language]);
  const copy = async () => (await copyText(text)) && toast("Copied the code.");
  return (
    <figure class="chat-code" data-verdict={finding?.verdict}>
      <figcaption class="row">
        {finding ? <Verdict finding={finding} /> : <span>{language}</span>}
        <IconButton class="push" small icon={Copy} label="Copy code" onClick={() => void copy()} />
      </figcaption>
      <pre tabIndex={0}>
        {finding?.differing_lines.map((line) => (
          <span key={line} class="chat-differs" style={{ "--line": line - 1 }} />
        ))}
        <code>{code}</code>
      </pre>
    </figure>
  );
}

function Verdict({ finding: { verdict, place } }: { finding: Finding }) {
  const link = place && (
    <CodeLink path={place.path} line={place.start_line} endLine={place.end_line}>
      {placeOf(place)}
    </CodeLink>
  );
  const words = {
    verified: "Matches ",
    flagged: place ? "Differs from " : "Not in the source",
    unsourced: "Written by the model",
  };
  return (
    <>
      <Icon of={ICONS[verdict]} size={14} />
      <span>
        {words[verdict]}
        {link}
      </span>
    </>
  );
}
