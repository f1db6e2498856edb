/** Carries the engine's requests to an embedding endpoint, with the key that is filed for it. */
import type { Post } from "../../engine";
import { connectionTo } from "../settings/keys";
import { withoutKey } from "./failure";
import { postJson } from "./transport";

export const postForEmbeddings: Post = async (endpoint, path, body, signal) => {
  const connection = connectionTo(endpoint);
  const response = await postJson(connection, path, body, signal);
  const text = await response.text();
  return {
    // A browser hides a redirect's own status.
    status: response.type === "opaqueredirect" ? 302 : response.status,
    retryAfter: response.headers.get("retry-after"),
    body: response.ok ? text : withoutKey(text, connection.key),
  };
};
