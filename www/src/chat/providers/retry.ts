/** Trying again after failures that may pass. */
import type { Cause, Failure } from "./failure";

export interface RetryPolicy {
  causes: Cause[];
  mostRetries: number;
  /** Of all waits together. */
  mostSeconds: number;
}

/** Somebody is watching. Five waits outlast a limit that is counted by the minute. */
export const INTERACTIVE: RetryPolicy = {
  causes: ["rate-limit"],
  mostRetries: 5,
  mostSeconds: 120,
};

export const UNATTENDED: RetryPolicy = {
  causes: ["rate-limit", "server", "stream", "dropped", "down"],
  mostRetries: 8,
  mostSeconds: 3600,
};

const FIRST_WAIT_SECONDS = 2;
const LONGEST_OWN_WAIT_SECONDS = 60;

/** How long to wait after `earlier` waits: as the provider asks, or ever longer. Null gives up. */
export function nextWait(failure: Failure, earlier: number[], policy: RetryPolicy): number | null {
  if (!policy.causes.includes(failure.cause) || earlier.length >= policy.mostRetries) return null;
  const backOff = Math.min(FIRST_WAIT_SECONDS * 2 ** earlier.length, LONGEST_OWN_WAIT_SECONDS);
  const seconds = failure.retryAfterSeconds || backOff;
  return earlier.reduce((sum, wait) => sum + wait, seconds) <= policy.mostSeconds ? seconds : null;
}

export async function sleep(seconds: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  await new Promise<void>((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, seconds * 1000);
    signal.addEventListener("abort", wake);
  });
  signal.throwIfAborted();
}
