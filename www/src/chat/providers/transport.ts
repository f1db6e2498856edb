/** The one way out to a provider. Whatever a library asks for passes through here. */
import { diagnose } from "./diagnose";
import { dropped, Failure, hostOf } from "./failure";
import { httpFailure } from "./refusal";
import { requestOf, send } from "./send";
import type { Connection, Fetch } from "./types";

/** A request as it left the page, without its headers, which hold the key. This is stored. */
export interface SentRequest {
  url: string;
  body: string;
}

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
      throw new Failure("address", what, "Use the final address as the base URL.");
    }
    if (!response.ok) {
      throw httpFailure(response, await response.text().catch(() => ""), connection);
    }
    if (response.headers.get("content-type")?.startsWith("text/html")) {
      const what = `${url.host} answered with a web page.`;
      throw new Failure("address", what, "Check the base URL, which often ends in /v1.");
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

/** Resolves with any answer, whatever its status. */
export function postJson(connection: Connection, path: string, json: string, signal: AbortSignal) {
  return reach(connection, new URL(connection.baseUrl + path), requestOf(connection, json), signal);
}

function reach(connection: Connection, url: URL, init: RequestInit, signal: AbortSignal) {
  return send(url, { ...init, signal }).catch(async () => {
    signal.throwIfAborted();
    throw await diagnose(connection, url, signal);
  });
}
