/** Asks again, in other words, when a refusal says what was wrong with the request. */
import { Failure } from "./failure";
import { field } from "./json";
import type { Fetch } from "./types";

export function withAmendments(fetch: Fetch): Fetch {
  const attempt: Fetch = (url, init) =>
    fetch(url, init).catch((error: unknown) => {
      const sent = init?.body;
      if (!(error instanceof Failure) || typeof sent !== "string") throw error;
      const body = withLessOutput(sent, error) ?? withoutRefusedFields(sent, error);
      if (body === sent) throw error;
      return attempt(url, { ...init, body });
    });
  return attempt;
}

/** These ask for token counts, give a model its reasoning back, and steer the provider's cache. */
const DISPENSABLE_FIELDS = [
  "stream_options",
  "reasoning_content",
  "cache_control",
  "prompt_cache_key",
];

/** Strict servers reject fields that they do not know. */
function withoutRefusedFields(sent: string, { detail }: Failure): string {
  const refused = DISPENSABLE_FIELDS.filter((name) => detail.includes(name));
  if (refused.length === 0) return sent;
  return JSON.stringify(JSON.parse(sent), (name, value: unknown) =>
    refused.includes(name) ? undefined : value,
  );
}

const LEAST_OUTPUT_TOKENS = 256;
/** OpenRouter's hosts for one model differ in price, and it names what one of them would allow. */
const AFFORDED_SHARE = 0.9;

/** The cap on output is checked beforehand against the credit, the window and the model's own. */
function withLessOutput(sent: string, { cause, detail }: Failure): string | undefined {
  const body = JSON.parse(sent) as object;
  const cap = Number(field(body, "max_tokens") ?? Infinity);
  const afforded = /can only afford (\d+)/.exec(detail)?.[1];
  const blamesCap =
    ["overflow", "other"].includes(cause) && /max_tokens|in the (output|completion)/.test(detail);
  if (!afforded && !blamesCap) return undefined;
  const max_tokens = Math.floor(afforded ? Number(afforded) * AFFORDED_SHARE : cap / 2);
  if (max_tokens >= cap || max_tokens < LEAST_OUTPUT_TOKENS) return undefined;
  return JSON.stringify({ ...body, max_tokens });
}
