import { Copy } from "lucide";
import { useEffect, useState } from "preact/hooks";
import {
  copyText,
  Dialog,
  format,
  IconButton,
  Loading,
  messageOf,
  Segmented,
  toast,
} from "../../ui";
import { requestsIn } from "../conversation/session";
import type { Turn } from "../conversation/types";
import { parseOr } from "../providers/json";
import type { SentRequest } from "../providers/transport";
import { BudgetSplit } from "./Tokens";

const FORMS = { exact: "Exact", readable: "Readable" };

export function WhatWasSent({ turn, onClose }: { turn: Turn; onClose: () => void }) {
  const [requests, setRequests] = useState<SentRequest[] | string | null>(null);
  const [form, setForm] = useState<keyof typeof FORMS>("readable");
  useEffect(() => {
    requestsIn(turn).then(
      (list) => setRequests(list.length > 0 ? list : "Nothing was sent for this question."),
      (error) => setRequests(messageOf(error)),
    );
  }, [turn]);

  return (
    <Dialog title="What was sent" class="chat-sent" onClose={onClose}>
      <div class="row">
        <p class="muted small">
          The body of each request, with secrets masked as they were sent. The API key travels in a
          header.
        </p>
        <span class="push">
          <Segmented label="Form" options={FORMS} value={form} onChange={setForm} />
        </span>
      </div>
      {turn.estimate && <BudgetSplit estimate={turn.estimate} />}
      {requests === null && <Loading />}
      {typeof requests === "string" && <p>{requests}</p>}
      {Array.isArray(requests) &&
        requests.map(({ url, body }, at) => (
          <section key={at} class="chat-request" data-testid="request">
            <div class="row">
              <h3>
                {at + 1} of {requests.length}
              </h3>
              <code class="truncate muted">POST {url}</code>
              <span class="muted small push">{format.bytes(new Blob([body]).size)}</span>
              <IconButton
                small
                icon={Copy}
                label="Copy request"
                onClick={() => void copyText(body).then((ok) => ok && toast("Copied the request."))}
              />
            </div>
            <pre tabIndex={0}>{form === "exact" ? body : outline(parseOr(body, body)).trim()}</pre>
          </section>
        ))}
    </Dialog>
  );
}

/** JSON laid out in the manner of YAML, so that the code in its strings can be read. */
function outline(value: unknown, indent = ""): string {
  if (typeof value === "string" && value.includes("\n")) {
    return ` |\n${value.replace(/^/gm, indent)}`;
  }
  if (typeof value !== "object" || value === null || Object.keys(value).length === 0) {
    return ` ${typeof value === "string" ? value : JSON.stringify(value)}`;
  }
  const entry = ([name, inner]: [string, unknown]) => {
    const text = outline(inner, `${indent}  `);
    return `\n${indent}${Array.isArray(value) ? `- ${text.trimStart()}` : `${name}:${text}`}`;
  };
  return Object.entries(value).map(entry).join("");
}
