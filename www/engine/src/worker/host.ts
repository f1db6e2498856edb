/** All that the engine asks of a browser. `crate/engine/src/host.rs` says what each call means. */
import type { Remote } from "comlink";
import { nextTask } from "../concurrency";
import { Downloads } from "../downloads/downloads";
import { failure } from "../failure";
import type { News, Page } from "../protocol";
import type { Host } from "../wasm/engine/module";
import type { Database } from "./database";
import { keepHandle } from "./handles";
import { localModel } from "./local-model";
import { isLockWanted, lock } from "./locks";
import { storeOnnxModel } from "./onnx-models";
import { embedderModule, type Workers } from "./workers";

export interface Parts {
  page: Remote<Page>;
  database: Database;
  downloads: Downloads;
  workers: Workers;
}

export function createHost(parts: Parts, announce: (news: News) => void): Host {
  const { page, database, downloads, workers } = parts;
  let tickets = 0;
  const showDownloads = async () => page.showDownloads((await missing(downloads)).length === 0);
  void showDownloads();

  return {
    sleep: (ms) => (ms > 0 ? new Promise((wake) => setTimeout(wake, ms)) : nextTask()),

    record: (id) => database.project(id),
    records: () => database.projects(),
    manifest: (id) => database.manifest(id),
    blobs: (id, names) => database.blobs(id, names),
    write: async (id, change, commit) => {
      const record = await database.write(id, change, commit);
      announce(commit ? { kind: "index", id } : { kind: "projects" });
      return record;
    },
    remove: async (id) => {
      await database.remove(id);
      announce({ kind: "index", id });
    },
    forgetFolder: (id) => keepHandle(database, id, null),
    removeOnnxModel: (sha256) => storeOnnxModel(database, sha256, undefined),
    lock,
    isLockWanted,

    workerCount: () => workers.count,
    prefetchGrammars: (pack) => workers.prefetchGrammars(pack),
    parse: (pack, files, signal) => workers.parse(pack, files, signal),
    runJob: (parts, signal) => workers.runJob(parts, signal),
    releaseIdle: () => workers.releaseIdle(),
    localModel: (choice) => localModel(parts, choice),

    post: async (endpoint, path, body, signal) => {
      if (!endpoint.baseUrl) {
        const what = `Could not embed with ${endpoint.model}`;
        throw failure("settings", `${what}: choose its provider in the project's settings.`);
      }
      const ticket = tickets++;
      signal.addEventListener("abort", () => void page.abortPost(ticket));
      return page.post(ticket, endpoint, path, body);
    },

    update: (updates) => void page.update(updates),
    ask: (question, signal) => {
      signal.addEventListener("abort", () => void page.ask(null));
      return page.ask(question);
    },
    newId: () => crypto.randomUUID(),
    wordTable: () => downloads.get("words"),
    prepareForOffline: async () => {
      for (const name of await missing(downloads)) await downloads.get(name).catch(() => {});
      await showDownloads();
    },
  };
}

async function missing(downloads: Downloads): Promise<string[]> {
  const parsers = Downloads.names.filter((name) => name.startsWith("parser"));
  const needed = ["engine", "words", await embedderModule(), "model", "tokenizer", ...parsers];
  const areKept = await Promise.all(needed.map((name) => downloads.isKept(name)));
  return needed.filter((_, place) => !areKept[place]);
}
