/** The one way out to a provider. Whatever a library asks for passes through here. */
import { providerOf } from "./catalog";
import { dropped, Failure, hostOf, httpFailure } from "./failure";
import type { Connection, Fetch } from "./types";

/** A request as it left the page, without its headers, which hold the key. This is stored. */
export interface SentRequest {
  url: string;
  body: string;
}

const PROBE_MILLISECONDS = 5000;

/** A `fetch` that reaches only the connection's own address, and rejects with a `Failure`. */
export function fetchFor(
  connection: Connection,
  signal: AbortSignal,
  onRequest?: (request: SentRequest) => void,
): Fetch {
  return async (input, init = {}) => {
    const url = new URL(input instanceof Request ? input.url : input);
    if (url.origin !== new URL(connection.baseUrl).origin) {
      throw new Failure("address", `A request to ${url.host} was stopped: the key is not for it.`);
    }
    if (typeof init.body === "string") onRequest?.({ url: url.href, body: init.body });

    const response = await reach(connection, url, init, signal);
    if (response.type === "opaqueredirect" || (response.status >= 300 && response.status < 400)) {
      const what = `${url.host} redirects elsewhere, and the key goes only to the address given.`;
      throw new Failure("address", `${what} Use the final address as the base URL.`);
    }
    if (!response.ok) {
      throw httpFailure(response, await response.text().catch(() => ""), connection);
    }
    if (response.headers.get("content-type")?.startsWith("text/html")) {
      const what = `${url.host} answered with a web page.`;
      throw new Failure("address", `${what} Check the base URL, which often ends in /v1.`);
    }
    return response;
  };
}

/** Gets JSON from a path under the base URL, or posts `body` to it. */
export async function requestJson(
  connection: Connection,
  path: string,
  signal: AbortSignal,
  body?: object,
): Promise<unknown> {
  const init = requestOf(connection, body && JSON.stringify(body));
  const response = await fetchFor(connection, signal)(connection.baseUrl + path, init);
  return response.json().catch((error: unknown) => {
    signal.throwIfAborted();
    if (!(error instanceof SyntaxError)) throw dropped(connection);
    throw new Failure("address", `${hostOf(connection)} did not answer with JSON.`);
  });
}

const JSON_BODY = { "content-type": "application/json" };

/** Resolves with any answer, whatever its status. */
export function postJson(connection: Connection, path: string, json: string, signal: AbortSignal) {
  return reach(connection, new URL(connection.baseUrl + path), requestOf(connection, json), signal);
}

function requestOf({ provider, key }: Connection, json?: string): RequestInit {
  const headers = providerOf(provider).headers(key);
  return json ? { method: "POST", headers: { ...headers, ...JSON_BODY }, body: json } : { headers };
}

function reach(connection: Connection, url: URL, init: RequestInit, signal: AbortSignal) {
  return send(url, { ...init, signal }).catch(async () => {
    signal.throwIfAborted();
    throw await diagnose(connection, signal);
  });
}

function send(url: URL | string, init: RequestInit): Promise<Response> {
  const headers = new Headers(init.headers);
  // Libraries set it. Firefox and Safari then ask for it in the preflight, which servers refuse.
  headers.delete("user-agent");
  return fetch(url, { ...init, ...PRIVATELY, headers, redirect: "manual" });
}

const PRIVATELY = {
  credentials: "omit",
  referrerPolicy: "no-referrer",
  cache: "no-store",
} as const;

/** A browser tells a page nothing about a failed request, so two more are tried. */
async function diagnose(connection: Connection, outer: AbortSignal): Promise<Failure> {
  const provider = providerOf(connection.provider);
  const url = connection.baseUrl + provider.models.path;
  const signal = AbortSignal.any([outer, AbortSignal.timeout(PROBE_MILLISECONDS)]);
  const succeeds = (attempt: Promise<Response>) => attempt.then(Boolean, () => false);

  const headers = { ...provider.headers(connection.key), ...JSON_BODY };
  if (await succeeds(send(url, { headers, signal }))) return dropped(connection);
  const isUp = await succeeds(fetch(url, { ...PRIVATELY, mode: "no-cors", signal }));
  outer.throwIfAborted();
  return isUp ? refusesThisPage(connection) : unreachable(connection);
}

function refusesThisPage(connection: Connection): Failure {
  const what = `${hostOf(connection)} is running, but does not accept requests from this page (CORS).`;
  const advice =
    connection.provider === "ollama"
      ? `Restart Ollama with OLLAMA_ORIGINS=${location.origin}`
      : `Allow the origin ${location.origin} on the server. Some also report a wrong key this way.`;
  return new Failure("cors", `${what} ${advice}`);
}

function unreachable(connection: Connection): Failure {
  const what = `${hostOf(connection)} cannot be reached: the server is down, or the address is wrong.`;
  const isMixed = globalThis.location?.protocol === "https:" && /^http:/.test(connection.baseUrl);
  const mixed = "The browser may also be keeping this HTTPS page from a local or http:// address.";
  return new Failure("down", isMixed ? `${what} ${mixed}` : what);
}
