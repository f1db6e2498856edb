/** Starts the engine worker, answers its calls, and replaces it if it crashes. */
import { effect, signal } from "@preact/signals-core";
import { proxy, type Remote, wrap } from "comlink";
import { unlessAborted } from "./concurrency";
import { failure, messageOf } from "./failure";
import type { Page } from "./protocol";
import type { EngineState } from "./state";
import type { EngineOptions } from "./types";
import type { Start } from "./worker/engine.worker";
import type { Service } from "./worker/service";

/** Each tab comes back to its own project. */
const OPEN_PROJECT = "dowse.open-project";
/** A project that crashes the engine again this soon is not reopened. */
const CRASH_LOOP_MS = 10_000;

interface Link {
  service: Promise<Remote<Service>>;
  lost: AbortSignal;
}

export class Connection {
  readonly started = signal(false);
  /** Rises with each worker that has started. */
  readonly workers = signal(0);

  readonly #state: EngineState;
  readonly #options: EngineOptions;
  #link: Link;
  #lastCrash = -Infinity;

  constructor(state: EngineState, options: EngineOptions) {
    this.#state = state;
    this.#options = options;
    this.#link = this.#connect(true);
    effect(() => {
      const id = state.signals.project.value?.id;
      if (id) tabStorage()?.setItem(OPEN_PROJECT, id);
    });
  }

  async call<T>(use: (service: Remote<Service>) => Promise<T>): Promise<T> {
    const { service, lost } = this.#link;
    return unlessAborted(service.then(use), lost);
  }

  #connect(reopen: boolean): Link {
    const lost = new AbortController();
    const start = async () => {
      if (!isSecureContext) {
        throw failure("storage", "Dowse needs to be served over HTTPS or from localhost.");
      }
      const site = new URL(this.#options.site ?? "./", document.baseURI).href;
      const worker = new Worker(new URL("./worker/engine.worker.js", import.meta.url), {
        type: "module",
      });
      lost.signal.addEventListener("abort", () => worker.terminate());
      worker.onerror = (event) => {
        // With a message it is an error that a running worker did not catch, and reports itself.
        if (event.message) return event.preventDefault();
        lost.abort(failure("download", "Could not load Dowse. Check the connection, and reload."));
      };
      const service = await wrap<Start>(worker)(site, proxy(this.#page(lost)));
      const preferred = tabStorage()?.getItem(OPEN_PROJECT) ?? null;
      await service.handle({ kind: "start", preferred, reopen });
      this.workers.value++;
      return service;
    };
    const service = unlessAborted(start(), lost.signal);
    void service
      .catch((error) => this.#state.report(error))
      .then(() => (this.started.value = true));
    return { service, lost: lost.signal };
  }

  #page(lost: AbortController): Page {
    const [state, { post }] = [this.#state, this.#options];
    const posts = new Map<number, AbortController>();
    return {
      update: (updates) => state.update(updates),
      showDownloads: (areKept) => (state.downloadsAreKept.value = areKept),
      ask: (asked) =>
        new Promise((resolve) => {
          state.question.peek()?.answer("cancel");
          if (!asked) return resolve("cancel");
          state.question.value = {
            ...asked,
            answer: (choice) => ((state.question.value = null), resolve(choice)),
          };
        }),
      post: (ticket, endpoint, path, body) => {
        if (!post) throw failure("settings", "This page has no way to reach an endpoint.");
        const abort = new AbortController();
        posts.set(ticket, abort);
        return post(endpoint, path, body, abort.signal)
          .catch((error) => Promise.reject(failure("embedder", messageOf(error))))
          .finally(() => posts.delete(ticket));
      },
      abortPost: (ticket) => posts.get(ticket)?.abort(),
      crashed: ({ cause, message }) => {
        if (lost.signal.aborted) return;
        lost.abort(failure(cause, message));
        state.report(lost.signal.reason);
        const reopen = performance.now() - this.#lastCrash > CRASH_LOOP_MS;
        this.#lastCrash = performance.now();
        this.#link = this.#connect(reopen);
      },
    };
  }
}

/** A browser that blocks site data throws at the mere mention. */
function tabStorage(): Storage | null {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}
