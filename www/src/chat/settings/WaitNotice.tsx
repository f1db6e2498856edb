import { useEffect, useState } from "preact/hooks";
import { Notice } from "../../ui";
import { durationOf } from "../providers/failure";
import type { Wait } from "../providers/types";

const NEXT = { retry: "tries again", "give-up": "gives up" };

/** Says why a provider brings nothing, and counts down to what Dowse does then. */
export function WaitNotice({ wait }: { wait: Wait }) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.ceil((wait.until - Date.now()) / 1000));
  return (
    <Notice tone="warning">
      {wait.message}{" "}
      <span role="timer">{`Dowse ${NEXT[wait.next]} in ${durationOf(seconds)}.`}</span>
    </Notice>
  );
}
