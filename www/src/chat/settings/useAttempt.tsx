import { useEffect, useRef, useState } from "preact/hooks";
import { Loading, messageOf, Notice } from "../../ui";
import { Failure } from "../providers/failure";

/** A local server may first have to load the model. */
const PATIENCE_SECONDS = 90;

type Outcome = { state: "waiting" | "succeeded" | "failed"; message: string };

/** Runs one action of a form at a time, and shows how it went. */
export function useAttempt() {
  const [outcome, setOutcome] = useState<Outcome | null>(null);
  const running = useRef<AbortController | null>(null);
  useEffect(() => () => running.current?.abort(), []);

  function clear() {
    running.current?.abort();
    setOutcome(null);
  }

  /** `action` may give a message of success. */
  async function attempt(
    doing: string,
    action: (signal: AbortSignal) => Promise<string | void> | string | void,
  ) {
    clear();
    const { signal } = (running.current = new AbortController());
    const timeout = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
    setOutcome({ state: "waiting", message: doing });
    try {
      const message = await action(AbortSignal.any([signal, timeout]));
      if (!signal.aborted) setOutcome(message ? { state: "succeeded", message } : null);
    } catch (error) {
      const late = `The server did not answer within ${PATIENCE_SECONDS} seconds. Check it, and try again: a local model may still be loading.`;
      const cause = error instanceof Failure ? error.fullMessage : messageOf(error);
      if (!signal.aborted) setOutcome({ state: "failed", message: timeout.aborted ? late : cause });
    }
  }

  const report = (
    <div class="chat-outcome" role="status">
      {outcome?.state === "waiting" && <Loading label={outcome.message} />}
      {outcome?.state === "succeeded" && <Notice tone="success">{outcome.message}</Notice>}
      {outcome?.state === "failed" && <Notice tone="danger">{outcome.message}</Notice>}
    </div>
  );
  return { attempt: (...args: Parameters<typeof attempt>) => void attempt(...args), clear, report };
}

export type Attempt = ReturnType<typeof useAttempt>["attempt"];
