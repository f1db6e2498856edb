/** Fetches a file that is known by its checksum. */
import { failure, messageOf } from "../failure";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Download {
  path: string;
  size: number;
  sha256: string;
}

/** How long a server may stay silent. */
const PATIENCE_MS = 60_000;

export const UNREACHABLE = "the server could not be reached";

export async function sha256(bytes: BufferSource): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export async function fetchChecked(
  url: URL,
  expected: Download,
  onProgress: (bytes: number) => void,
): Promise<Bytes> {
  let fault;
  try {
    const bytes = await fetchBytes(url, { limit: expected.size, onProgress });
    fault = await faultIn(bytes, expected);
    if (!fault) return bytes;
  } catch (error) {
    fault = messageOf(error);
  }
  const advice = "Check the connection and try again, or reload if Dowse has been updated.";
  throw failure("download", `Could not download ${expected.path}: ${fault}. ${advice}`);
}

export async function faultIn(bytes: Bytes, expected: Download): Promise<string | null> {
  if (bytes.length === expected.size && (await sha256(bytes)) === expected.sha256) return null;
  if (looksLikeHtml(bytes)) return "the server sent a web page instead, perhaps a sign-in portal";
  if (bytes.length < expected.size)
    return `it ends after ${bytes.length} of ${expected.size} bytes`;
  return "it is corrupt (its SHA-256 is wrong)";
}

export function looksLikeHtml(bytes: Uint8Array): boolean {
  return /^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 64)));
}

interface FetchOptions {
  /** Reading stops once there are more bytes than this. */
  limit: number;
  onProgress: (bytes: number, total: number | null) => void;
  signal?: AbortSignal;
}

/** Rejects with a clause that names the cause. Nothing enters the HTTP cache. */
export async function fetchBytes(url: URL, options: FetchOptions): Promise<Bytes> {
  const stop = new AbortController();
  const silent = () => stop.abort(new Error("the server stopped answering"));
  const cancel = () => stop.abort(options.signal?.reason);
  options.signal?.addEventListener("abort", cancel);
  let timer = setTimeout(silent, PATIENCE_MS);
  const parts: Bytes[] = [];
  let size = 0;
  try {
    const init = { cache: "no-store", referrerPolicy: "no-referrer", signal: stop.signal } as const;
    const response = await fetch(url, init);
    if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
    const total = Number(response.headers.get("Content-Length")) || null;
    const reader = response.body?.getReader();
    while (reader && size <= options.limit) {
      const { value } = await reader.read();
      if (!value) break;
      clearTimeout(timer);
      timer = setTimeout(silent, PATIENCE_MS);
      parts.push(value);
      size += value.length;
      options.onProgress(size, total && total >= size ? total : null);
    }
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw cause;
    const clause = size ? `it broke off after ${size} bytes` : UNREACHABLE;
    throw new Error(clause, { cause });
  } finally {
    clearTimeout(timer);
    options.signal?.removeEventListener("abort", cancel);
    if (size > options.limit) stop.abort();
  }
  const bytes = new Uint8Array(size);
  parts.reduce((offset, part) => (bytes.set(part, offset), offset + part.length), 0);
  return bytes;
}
