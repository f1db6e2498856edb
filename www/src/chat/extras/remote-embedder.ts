import type { RemoteEmbed } from "../../engine";
import { embed } from "../providers/embed";
import { Failure } from "../providers/failure";
import { connectionTo } from "../settings/keys";

/** When each address may be asked again, if it has said so. */
const notBefore = new Map<string, { time: number; message: string }>();

/** The engine shows a rejection's message, and tries again on a schedule of its own. */
export const embedRemotely: RemoteEmbed = async (choice, texts, options) => {
  const wait = notBefore.get(choice.baseUrl);
  if (wait && Date.now() < wait.time) throw new Error(wait.message);
  try {
    return await embed(connectionTo(choice), texts, options);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const time = Date.now() + 1000 * (error.retryAfterSeconds ?? 0);
    notBefore.set(choice.baseUrl, { time, message: error.fullMessage });
    throw new Error(error.fullMessage, { cause: error });
  }
};
