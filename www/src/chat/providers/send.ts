/** `fetch`, as every request to a provider uses it. */
import { providerOf } from "./catalog";
import type { Connection } from "./types";

const PRIVATELY = {
  credentials: "omit",
  referrerPolicy: "no-referrer",
  cache: "no-store",
} as const;

export function send(url: URL | string, init: RequestInit): Promise<Response> {
  const headers = new Headers(init.headers);
  // Libraries set it. Firefox and Safari then ask for it in the preflight, which servers refuse.
  headers.delete("user-agent");
  return fetch(url, { ...init, ...PRIVATELY, headers, redirect: "manual" });
}

/** Whether any answer comes. This needs no leave from the server, and so can carry no key. */
export function isAnswered(url: URL | string, init: Omit<RequestInit, "headers">) {
  return fetch(url, { ...init, ...PRIVATELY, mode: "no-cors" }).then(Boolean, () => false);
}

export const JSON_BODY = { "content-type": "application/json" };

/** A GET with the key, or a POST of `json`. */
export function requestOf({ provider, key }: Connection, json?: string): RequestInit {
  const headers = providerOf(provider).headers(key);
  return json ? { method: "POST", headers: { ...headers, ...JSON_BODY }, body: json } : { headers };
}
