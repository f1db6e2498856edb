/** Starts the engine worker, answers its calls, and replaces it if it crashes. */
import { effect, signal } from "@preact/signals";
import { proxy, type Remote, wrap } from "comlink";
import { unlessAborted } from "./concurrency";
import { failure, problemOf } from "./failure";
import type { Page } from "./protocol";
import { question, report, state, update, withdraw } from "./state";
import type { RemoteEmbed } from "./types";
import type { Start } from "./worker/engine.worker";
import type { Service } from "./worker/service";

export const started = signal(false);

/** Each tab comes back to its own project. */
const OPEN_PROJECT = "dowse.open-project";
/** A project that crashes the engine again this soon is not reopened. */
const CRASH_LOOP_MS = 10_000;
const QUERY_PATIENCE_MS = 15_000;

let embedRemotely: RemoteEmbed = () => Promise.reject(new Error("No provider is set up."));
let embedding = new AbortController();
let lastCrash = -Infinity;
let connection = connect(true);

export async function call<T>(use: (service: Remote<Service>) => Promise<T>): Promise<T> {
  const { service, lost } = connection;
  return unlessAborted(service.then(use), lost);
}

export function provideRemoteEmbedder(embed: RemoteEmbed): void {
  embedRemotely = embed;
}

function connect(reopen: boolean) {
  const lost = new AbortController();
  const start = async () => {
    if (!isSecureContext) {
      throw failure("storage", "Dowse needs to be served over HTTPS or from localhost.");
    }
    const url = new URL("./", document.baseURI).href;
    const worker = new Worker(new URL("./worker/engine.worker.ts", import.meta.url), {
      type: "module",
    });
    lost.signal.addEventListener("abort", () => worker.terminate());
    worker.onerror = (event) => {
      // With a message it is an error that a running worker did not catch, and reports itself.
      if (event.message) return event.preventDefault();
      lost.abort(failure("download", "Could not load Dowse. Check the connection, and reload."));
    };
    const service = await wrap<Start>(worker)(url, proxy(page(lost)), state.revision.peek());
    if (reopen) await service.reopen(tabStorage()?.getItem(OPEN_PROJECT) ?? null);
    return service;
  };
  const service = unlessAborted(start(), lost.signal);
  void service.catch((error) => report(problemOf(error))).then(() => (started.value = true));
  return { service, lost: lost.signal };
}

function page(lost: AbortController): Page {
  return {
    update,
    report,
    withdraw,
    ask: (asked) =>
      new Promise((resolve) => {
        question.peek()?.answer("cancel");
        if (!asked) return resolve("cancel");
        question.value = {
          ...asked,
          answer: (choice) => ((question.value = null), resolve(choice)),
        };
      }),
    embed: (choice, texts, purpose) => {
      const signal =
        purpose === "query" ? AbortSignal.timeout(QUERY_PATIENCE_MS) : embedding.signal;
      return embedRemotely(choice, texts, { purpose, signal });
    },
    abortEmbedding: () => {
      embedding.abort();
      embedding = new AbortController();
    },
    crashed: (problem) => {
      if (lost.signal.aborted) return;
      lost.abort(failure(problem.cause, problem.message));
      report(problem);
      const reopen = performance.now() - lastCrash > CRASH_LOOP_MS;
      if (!reopen) update({ project: null, status: null, ready: "none" });
      update({ progress: null });
      lastCrash = performance.now();
      connection = connect(reopen);
    },
  };
}

/** A browser that blocks site data throws at the mere mention. */
function tabStorage(): Storage | null {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

effect(() => {
  const id = state.project.value?.id;
  if (id) tabStorage()?.setItem(OPEN_PROJECT, id);
});
