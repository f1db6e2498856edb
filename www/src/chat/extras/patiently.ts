import { Failure } from "../providers/failure";

const FIRST_WAIT_SECONDS = 2;
const LONGEST_WAIT_SECONDS = 60;
/** A timer overflows beyond some weeks, and would then not wait at all. */
const LONGEST_ASKED_WAIT_SECONDS = 86_400;

/**
 * Tries again after failures that may pass, waiting as the provider asks, or ever longer. `onWait`
 * gives up by throwing.
 */
export async function patiently<T>(
  attempt: () => Promise<T>,
  signal: AbortSignal,
  onWait: (failure: Failure, seconds: number) => void,
): Promise<T> {
  for (let backOff = FIRST_WAIT_SECONDS; ; backOff = Math.min(2 * backOff, LONGEST_WAIT_SECONDS)) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Failure && error.isPassing)) throw error;
      const seconds = Math.min(error.retryAfterSeconds || backOff, LONGEST_ASKED_WAIT_SECONDS);
      onWait(error, seconds);
      await sleep(seconds, signal);
    }
  }
}

async function sleep(seconds: number, signal: AbortSignal): Promise<void> {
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
