/** Names why a provider refused, whether it said so with an HTTP status or inside its stream. */
import { type Cause, durationOf, Failure, hostOf, withoutKey } from "./failure";
import { retryAfter, type Said, saidIn } from "./said";
import type { Connection } from "./types";

export function httpFailure(response: Response, body: string, connection: Connection): Failure {
  const { status, headers } = response;
  const said = saidIn(body);
  const waitSeconds = retryAfter(headers) ?? said.waitSeconds;
  const refusal = { ...said, status, waitSeconds };
  const named = byWords(refusal, connection) ?? byStatus(refusal, connection);
  return failureOf(named, ` (HTTP ${status})`, refusal, connection);
}

/** For an error that came inside a successful response. */
export function streamFailure(error: unknown, connection: Connection): Failure {
  const said = saidIn(error);
  const what = `${hostOf(connection)} sent an error while answering`;
  const named = byWords(said, connection) ?? ["stream", what, "Retry in a moment."];
  const isRefusal = named[0] === "stream" && said.status && !isServerError(said.status);
  return failureOf(isRefusal ? byStatus(said, connection) : named, "", said, connection);
}

type Named = [cause: Cause, what: string, advice: string];

const BAD_KEY =
  /api[ _-]?key (is )?(not valid|invalid|expired)|(invalid|incorrect)[ _-]api[ _-]?key|authentication_error/i;
const NO_CREDIT =
  /insufficient[ _](quota|balance|credit)|credit balance is too low|billing_(error|hard_limit|not_active)|key limit exceeded|your specified .{0,20}usage limits|spend(ing)? (cap|limit)/i;
const RATE_LIMIT = /rate[ _-]?limit|too many requests|resource_exhausted/i;
/** No wait helps a request that is larger than the allowance for a whole minute. */
const OVER_ALLOWANCE = /request too large/i;
const NO_ALLOWANCE = /\blimit: 0\b/i;
const DAILY = /per[ _-]?day|daily (limit|quota)/i;
const OVERFLOW =
  /context[ _](length|size|window|limit)|(prompt|input) is too long|exceeds the maximum number of tokens/i;
const NO_MEMORY = /requires more system memory|out of memory|unable to allocate/i;
const REGION = /unsupported_country|(location|country|region|territory)\b.{0,30}not supported/i;
const FLAGGED = /requires moderation|was flagged|content_(policy|filter)|content exists risk/i;
const UNKNOWN_MODEL =
  /model[ _]not[ _](found|exist)|(unknown|invalid|not a valid) model|model\b.{0,100}(not found|not exist)/i;
const NO_TOOLS =
  /(support|unrecognized|unknown|not permitted).{0,60}\b(tool|function)|\b(tool|function).{0,80}(support|requires|not (enabled|allowed|permitted))/i;

/** Providers give one status to causes that need opposite steps, so their words come first. */
function byWords(said: Said, connection: Connection): Named | undefined {
  const { status, words, codes } = said;
  const [host, model, text] = [hostOf(connection), connection.model, `${words}\n${codes}`];

  if (status === 401 || BAD_KEY.test(text)) {
    const what = connection.key ? `${host} rejected the API key` : `${host} wants an API key`;
    return ["key", what, "Check the key in the settings."];
  }
  if (status === 402 || NO_CREDIT.test(text)) {
    return ["payment", `The account at ${host} is out of credit`, "Check its billing."];
  }
  if (status === 429 || RATE_LIMIT.test(text)) return limited(text, said.waitSeconds, connection);
  if (status === 413 || OVERFLOW.test(text)) {
    const what = `The request is too long for the context window of ${model}`;
    return ["overflow", what, "Lower the token budget."];
  }
  if (NO_MEMORY.test(text)) {
    const what = `${host} has too little memory for ${model}`;
    return ["overflow", what, "Lower the token budget, or choose a smaller model."];
  }
  if (REGION.test(text)) {
    return ["other", `${host} does not serve this region`, "Choose another provider."];
  }
  if (FLAGGED.test(text)) {
    return ["filtered", `The content filter at ${host} refused the request`, REWORD];
  }
  if (NO_TOOLS.test(words)) {
    return ["tools", `${model} does not take tools`, "Choose another model."];
  }
  if (UNKNOWN_MODEL.test(text) || (status === 404 && /\bmodel/i.test(words))) {
    return ["model", `${host} has no model named “${model}”`, "Check the model in the settings."];
  }
  return undefined;
}

export const REWORD = "Reword the question, or choose another model.";

function limited(text: string, wait: number | undefined, connection: Connection): Named {
  const account = `account at ${hostOf(connection)}`;
  if (OVER_ALLOWANCE.test(text)) {
    const what = `The request is larger than the ${account} may send at once`;
    return ["overflow", what, "Waiting will not help: lower the token budget."];
  }
  if (NO_ALLOWANCE.test(text)) {
    const what = `The ${account} has no allowance for ${connection.model}`;
    return ["payment", what, "Choose another model, or check its billing."];
  }
  // Gemini names a wait of some seconds for this too.
  if (DAILY.test(text)) {
    const what = `The ${account} has used up its allowance for the day`;
    return ["quota", what, "Choose another model, or retry when it is renewed."];
  }
  const advice =
    wait === undefined ? "Wait a little, then retry." : `Retry in ${durationOf(wait)}.`;
  return ["rate-limit", `The rate limit at ${hostOf(connection)} was reached`, advice];
}

function byStatus({ status = 0 }: Said, connection: Connection): Named {
  const host = hostOf(connection);
  if (status === 404 || status === 405) {
    const advice = "Check the model and the base URL, which often ends in /v1.";
    return ["address", `The model or the address was not found at ${host}`, advice];
  }
  if (status === 403) {
    return ["key", `${host} refused access`, "Check that the API key may use this model."];
  }
  if (isServerError(status)) return ["server", `${host} had a server error`, "Retry in a moment."];
  return ["other", `${host} refused the request`, "Check the model and the base URL."];
}

const isServerError = (status: number) => status >= 500 || status === 408;

function failureOf([cause, what, advice]: Named, code: string, said: Said, { key }: Connection) {
  return new Failure(cause, `${what}${code}.`, advice, detailOf(said.words, key), said.waitSeconds);
}

const LONGEST_DETAIL = 400;

export function detailOf(words: string, key: string): string {
  const safe = withoutKey(words, key);
  return safe.length > LONGEST_DETAIL ? `${safe.slice(0, LONGEST_DETAIL)}…` : safe;
}
