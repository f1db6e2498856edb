/** From what was typed into a form to a connection. */
import { PROVIDERS, providerOf } from "../providers/catalog";
import type { Connection, Endpoint } from "../providers/types";
import { type Key, keyFor, saveKey } from "./keys";

export interface EndpointForm extends Endpoint, Key {
  /** A key that came from the store must not follow the form to another address. */
  keyWasTyped: boolean;
}

/** Without a provider, or with one that another release stored, the form is Ollama's blank one. */
export function formFor(provider?: string, saved?: Endpoint | null): EndpointForm {
  if (!provider || !Object.hasOwn(PROVIDERS, provider)) return formFor("ollama");
  const baseUrl = saved?.baseUrl ?? providerOf(provider).baseUrl;
  return { provider, baseUrl, model: saved?.model ?? "", ...keyFor(baseUrl), keyWasTyped: false };
}

export function withBaseUrl(form: EndpointForm, baseUrl: string): EndpointForm {
  if (form.keyWasTyped) return { ...form, baseUrl };
  return { ...form, baseUrl, ...keyFor(cleanBaseUrl(form.provider, baseUrl) ?? "") };
}

/** Throws an error that says what to change. */
export function connectionFrom(form: EndpointForm, { needsModel = true } = {}): Connection {
  const provider = providerOf(form.provider);
  const baseUrl = cleanBaseUrl(form.provider, form.baseUrl);
  const key = form.key.trim().replace(/^Bearer\s+/i, "");
  const model = form.model.trim();
  if (!baseUrl) {
    throw new Error(
      "The base URL must be a plain http or https address, such as http://localhost:8080/v1, " +
        "with no key, password or query in it.",
    );
  }
  if (provider.needsKey && !key) throw new Error(`${provider.name} needs an API key.`);
  if (/[^\x20-\x7e]/.test(key)) {
    throw new Error("The API key has a character that no key has. Paste it again.");
  }
  if (needsModel && !model) throw new Error("Type a model's name, or list the models.");
  return { provider: form.provider, baseUrl, model, key };
}

/** Stores the form's key, and gives the rest. */
export function commit(form: EndpointForm): Endpoint {
  const { key, ...endpoint } = connectionFrom(form);
  saveKey(endpoint.baseUrl, { key, remember: form.remember });
  return endpoint;
}

/** People paste addresses without a scheme, and with the endpoint's own path. */
function cleanBaseUrl(provider: string, typed: string): string | null {
  const text = typed.trim() || providerOf(provider).baseUrl;
  const scheme = /^(localhost|[\d.]+|\[.*\])([:/]|$)/.test(text) ? "http://" : "https://";
  const address = text.includes("://") ? text : scheme + text;
  if (!URL.canParse(address)) return null;
  const url = new URL(address);
  if (!/^https?:$/.test(url.protocol) || url.username || url.password || url.search) return null;
  const path = url.pathname
    .replace(/\/+$/, "")
    .replace(/\/(chat\/completions|responses|messages|embeddings)$/, "");
  return url.origin + (provider === "ollama" ? path.replace(/\/(v1|api(\/chat)?)$/, "") : path);
}
