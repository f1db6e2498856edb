/** The steps that led to an answer. Each unfolds. */
import { Brain, CircleX, FileText, type IconNode, Info, Search } from "lucide";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { format, Icon } from "../../ui";
import type { Step, ToolOutcome, Turn } from "../conversation/types";
import { argumentsOf, callsIn, proseIn } from "../providers/parts";
import type { Call } from "../providers/types";
import { SourceList } from "./Evidence";

export function Activity({ turn: { search, question, steps, notices } }: { turn: Turn }) {
  if (!search && notices.length === 0) return null;
  return (
    <ul class="chat-steps" aria-label="Steps">
      {search && (
        <Fold
          icon={Search}
          title="Searched the code"
          detail={search.query === question ? "" : search.query}
          outcome={format.count(search.sources.length, "result")}
        >
          <SourceList sources={search.sources} />
          {search.remarks?.map((remark) => (
            <p key={remark}>{remark}</p>
          ))}
        </Fold>
      )}
      {steps.map((step, at) => (
        <StepFolds key={at} step={step} />
      ))}
      {notices.map((notice) => (
        <li key={notice} class="chat-note">
          <Icon of={Info} size={14} />
          {notice}
        </li>
      ))}
    </ul>
  );
}

function StepFolds({ step }: { step: Step }) {
  const { reasoning } = proseIn(step.parts);
  return (
    <>
      {reasoning && (
        <Fold icon={Brain} title="Reasoning">
          <p class="chat-unfolded">{reasoning}</p>
        </Fold>
      )}
      {callsIn(step.parts).map((call, at) => (
        <CallFold key={at} call={call} result={step.results[at]} />
      ))}
    </>
  );
}

function CallFold({ call, result }: { call: Call; result?: ToolOutcome }) {
  const input = argumentsOf(call);
  const values = Object.values(input ?? {}).filter((value) => typeof value !== "object");
  const icon = result?.isError ? CircleX : call.name.startsWith("search") ? Search : FileText;
  const failure = input ? "failed" : "broken arguments";
  return (
    <Fold
      icon={icon}
      title={<code>{call.name}</code>}
      detail={input ? values.join(" ") : call.input}
      outcome={result?.isError ? failure : ""}
    >
      <pre class="chat-unfolded" tabIndex={0}>
        {result?.text ?? "This call was not run."}
      </pre>
    </Fold>
  );
}

interface FoldProps {
  icon: IconNode;
  title: ComponentChildren;
  detail?: string;
  outcome?: string;
  children: ComponentChildren;
}

function Fold({ icon, title, detail, outcome, children }: FoldProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <li data-testid="step">
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary class="row">
          <Icon of={icon} size={14} />
          <span class="chat-step-title truncate">{title}</span>
          <span class="truncate" title={detail}>
            {detail}
          </span>
          <span class="chat-step-outcome push">{outcome}</span>
        </summary>
        {isOpen && children}
      </details>
    </li>
  );
}
