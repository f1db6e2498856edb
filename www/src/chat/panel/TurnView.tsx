import { Copy, Pencil, RotateCcw, ScrollText } from "lucide";
import { useState } from "preact/hooks";
import { Button, copyText, format, IconButton, Notice, Spinner, toast } from "../../ui";
import * as session from "../conversation/session";
import { answerOf, shortfallOf } from "../conversation/turns";
import type { Turn } from "../conversation/types";
import { Markdown } from "../markdown/Markdown";
import type { Cause } from "../providers/failure";
import { knownBudget } from "../settings/budget";
import { BUDGET } from "../settings/settings";
import { WaitNotice } from "../settings/WaitNotice";
import { Activity } from "./Activity";
import { edit } from "./draft";
import { Evidence } from "./Evidence";
import { Tokens } from "./Tokens";
import { Versions } from "./Versions";
import { WhatWasSent } from "./WhatWasSent";
import "./turn.css";

interface Props {
  turn: Turn;
  isLast: boolean;
  /** It is being answered in this tab. */
  isLive: boolean;
  onOpenSettings: () => void;
}

export function TurnView(props: Props) {
  const { turn, isLive } = props;
  const [answer, shortfall] = [answerOf(turn), shortfallOf(turn)];
  const wait = isLive && session.wait.value;
  return (
    <article class="chat-turn" data-testid="turn" data-state={turn.state}>
      <div class="chat-question">
        <p dir="auto">{turn.question}</p>
        {turn.pins.map((pin) => (
          <code key={pin} class="chat-pin">
            {pin}
          </code>
        ))}
      </div>
      <Versions turn={turn} />
      <Activity turn={turn} />
      <div class="chat-answer" data-testid="answer" aria-busy={isLive} dir="auto">
        {answer && <Markdown text={answer} findings={turn.findings} />}
        {turn.failure && <FailureNotice {...props} failure={turn.failure} />}
      </div>
      {wait ? (
        <WaitNotice wait={wait} />
      ) : isLive ? (
        <p class="row muted small">
          <Spinner /> {doing(turn)}…
        </p>
      ) : (
        <>
          {shortfall && <p class="muted small">{shortfall}</p>}
          {answer && !turn.findings && <p class="muted small">It has not been checked.</p>}
          <Evidence turn={turn} />
          <Actions {...props} answer={answer} />
        </>
      )}
    </article>
  );
}

function doing({ search, steps }: Turn): string {
  if (!search) return "Searching the code";
  const step = steps.at(-1);
  const latest = step?.parts.findLast((part) => part.type === "call" || part.text);
  if (!latest || step?.results.length) return "Waiting for the model";
  return { text: "Writing", reasoning: "Thinking", call: "Reading the code" }[latest.type];
}

/** For these the next step is Retry alone. All others may need another key, address or model. */
const PASSING: Cause[] = ["dropped", "stream"];

function FailureNotice(props: Props & { failure: NonNullable<Turn["failure"]> }) {
  const { turn, failure, isLast, onOpenSettings } = props;
  const endpoint = session.endpoint.value;
  const half = endpoint ? Math.floor(knownBudget(endpoint) / 2) : 0;
  return (
    <Notice tone="danger">
      <p>{failure.message}</p>
      {failure.detail && <p class="muted">It said: {failure.detail}</p>}
      {isLast && (
        <div class="chat-remedies row wrap">
          <Button small icon={RotateCcw} onClick={() => session.retry(turn)}>
            Retry
          </Button>
          {failure.cause === "overflow" && half >= BUDGET.least && (
            <Button small onClick={() => session.retry(turn, half)}>
              Use {format.number(half)} tokens
            </Button>
          )}
          {!PASSING.includes(failure.cause) && (
            <Button small onClick={onOpenSettings}>
              Settings
            </Button>
          )}
        </div>
      )}
    </Notice>
  );
}

function Actions({ turn, isLast, answer }: Props & { answer: string }) {
  const [showsRequests, setShowsRequests] = useState(false);
  const copy = async () => (await copyText(answer)) && toast("Copied the answer.");
  return (
    <div class="chat-actions">
      {answer && <IconButton small icon={Copy} label="Copy answer" onClick={() => void copy()} />}
      {isLast && !turn.failure && (
        <IconButton small icon={RotateCcw} label="Retry" onClick={() => session.retry(turn)} />
      )}
      <IconButton small icon={Pencil} label="Edit question" onClick={() => edit(turn)} />
      <Button small variant="quiet" icon={ScrollText} onClick={() => setShowsRequests(true)}>
        What was sent
      </Button>
      <Tokens turn={turn} />
      {showsRequests && <WhatWasSent turn={turn} onClose={() => setShowsRequests(false)} />}
    </div>
  );
}
