import type { RemoteEmbed } from "../../engine";
import { embed } from "../providers/embed";
import { Failure, hostOf } from "../providers/failure";
import { connectionTo } from "../settings/keys";
import { patiently } from "./patiently";

/** Somebody is waiting for a query, and is better served by keywords than by a silent server. */
const PATIENCE_SECONDS = { query: 8, document: 180 };

/**
 * A busy server is waited for here. Any other failure goes to the engine, which shows it and tries
 * again on a schedule of its own.
 */
export const embedRemotely: RemoteEmbed = async (choice, texts, { purpose, signal }) => {
  const seconds = PATIENCE_SECONDS[purpose];
  const timeout = AbortSignal.timeout(seconds * 1000);
  const options = { purpose, signal: AbortSignal.any([signal, timeout]) };
  let setback: Failure | undefined;
  try {
    const attempt = () => embed(connectionTo(choice), texts, options);
    return await patiently(attempt, options.signal, (failure) => {
      const isFirst = !setback;
      setback = failure;
      if (purpose === "query" || !(isFirst || failure.cause === "rate-limit")) throw failure;
    });
  } catch (error) {
    const silence = new Failure("down", `${hostOf(choice)} did not answer within ${seconds} s.`);
    const failure = timeout.aborted ? (setback ?? silence) : error;
    throw failure instanceof Failure ? new Error(failure.fullMessage, { cause: error }) : error;
  }
};
