/**
 * A browser tells a page nothing about a failed request. A server that is down, one that refuses
 * the page and an error without CORS headers all look alike, so a few more requests are tried.
 */
import { providerOf } from "./catalog";
import { dropped, Failure, hostOf } from "./failure";
import { httpFailure } from "./refusal";
import { isAnswered, JSON_BODY, send } from "./send";
import type { Connection } from "./types";

const PROBE_MILLISECONDS = 8000;

/** Why the request to `url` failed. No probe holds any of that request's text. */
export async function diagnose(connection: Connection, url: URL, outer: AbortSignal) {
  const finished = new AbortController();
  const late = AbortSignal.timeout(PROBE_MILLISECONDS);
  const signal = AbortSignal.any([outer, finished.signal, late]);
  const failure = await probe(connection, url, signal).finally(() => finished.abort());
  outer.throwIfAborted();
  return failure;
}

async function probe(connection: Connection, url: URL, signal: AbortSignal): Promise<Failure> {
  const provider = providerOf(connection.provider);
  const listUrl = connection.baseUrl + provider.models.path;
  const headers = { ...provider.headers(connection.key), ...JSON_BODY };
  const read = (url: URL | string, init: RequestInit) =>
    send(url, { ...init, signal }).catch(() => null);

  const list = await read(listUrl, { headers });
  if (!list) {
    if (!(await isAnswered(listUrl, { signal }))) return unreachable(connection);
    // A server that accepts this page says so for OPTIONS, whatever the key.
    const acceptsPage =
      (provider.needsKey && connection.baseUrl === provider.baseUrl) ||
      (await read(url, { method: "OPTIONS", headers }));
    return acceptsPage ? hiddenKeyRefusal(connection) : refusesThisPage(connection);
  }
  const refusal = await keyRefusalIn(list, connection);
  if (refusal) return refusal;
  if (url.href === listUrl) return dropped(connection);

  // No model answers this, so it costs nothing, and it shows whether errors reach the page.
  const empty = { method: "POST", body: JSON.stringify({ messages: [] }) };
  const error = await read(url, { ...empty, headers });
  if (error) return (await keyRefusalIn(error, connection)) ?? dropped(connection);
  if (!(await isAnswered(url, { ...empty, signal }))) return dropped(connection);
  const provesKey = list.ok && !(await read(listUrl, {}))?.ok;
  return provesKey ? hiddenRefusal(connection) : hiddenKeyRefusal(connection);
}

async function keyRefusalIn(response: Response, connection: Connection) {
  if (response.status < 400) return undefined;
  const failure = httpFailure(response, await response.text().catch(() => ""), connection);
  // A key may be allowed to chat and not to list.
  return failure.cause === "key" && response.status !== 403 ? failure : undefined;
}

const HIDDEN = "The browser hides its reason, since the error has no CORS headers.";

function hiddenKeyRefusal(connection: Connection): Failure {
  const why = connection.key ? "rejected the API key" : "wants an API key";
  const what = `${hostOf(connection)} most likely ${why}.`;
  return new Failure("key", what, `${HIDDEN} Check the key in the settings, then the model.`);
}

function hiddenRefusal(connection: Connection): Failure {
  const what = `${hostOf(connection)} accepts the API key, but refused the request.`;
  const advice = "Check the model in the settings, then the account’s credit and rate limit.";
  return new Failure("model", what, `${HIDDEN} ${advice}`);
}

function refusesThisPage(connection: Connection): Failure {
  const what = `${hostOf(connection)} is running, but does not accept requests from this page (CORS).`;
  const advice =
    connection.provider === "ollama"
      ? `Restart Ollama with OLLAMA_ORIGINS=${location.origin}`
      : `Allow the origin ${location.origin} on the server. If it is allowed, check the API key: some servers reject a wrong one this way.`;
  return new Failure("cors", what, advice);
}

function unreachable(connection: Connection): Failure {
  const what = `${hostOf(connection)} cannot be reached: the server is down, or the address is wrong.`;
  const isMixed = globalThis.location?.protocol === "https:" && /^http:/.test(connection.baseUrl);
  const advice = [
    "Check the network, the server and the base URL.",
    isMixed && "The browser may also be keeping this HTTPS page from a local or http:// address.",
  ];
  return new Failure("down", what, advice.filter(Boolean).join(" "));
}
