/** The engine as the page sees it: signals, and calls to the worker. */
import { computed, effect, signal } from "@preact/signals";
import { proxy } from "comlink";
import { call, provideRemoteEmbedder, started } from "./connection";
import { failure, problemOf, sentence } from "./failure";
import { folderAccess, KeptFolder } from "./folders/kept-folder";
import { offerOfDrop, offerOfFiles, offerOfHandle } from "./folders/offer";
import {
  applyUpdate,
  pageIsKept,
  registerServiceWorker,
  updateReady,
} from "./offline/registration";
import { type FolderOffer, NEWS_CHANNEL, type News, type Offer } from "./protocol";
import { joined } from "./slices";
import { problems, question, report, state, withdraw } from "./state";
import type { EmbedderChoice, Engine, QueryClient, Records } from "./types";

const persistence = signal<Engine["persistence"]["value"]>("unknown");
const openId = computed(() => state.project.value?.id);
const hasProjects = computed(() => state.projects.value.length > 0);

let kept: KeptFolder | undefined;
/** The latest folder that the user gave. */
let given: FolderOffer | null = null;

export const engine: Engine = {
  ...state,
  started,
  question,
  problems,
  offlineReady: computed(() => pageIsKept.value && state.downloadsAreKept.value),
  updateReady,
  persistence,
  folderAccess,
  canPickFolder: "showDirectoryPicker" in window,

  addDrop: (transfer) => add(offerOfDrop(transfer)),
  addFiles: (files) => add(offerOfFiles([...files])),
  pickFolder: () => add(pickFolder()),
  importUrl: (url) => add({ kind: "url", url }),
  openSample: () => add({ kind: "sample" }),
  refresh: () => attempt(refresh()),
  cancel: () => attempt(call((service) => service.cancel())),
  resume: () => attempt(resume()),
  open: (id) => attempt(call((service) => service.open(id))),
  rename: (id, name) => attempt(call((service) => service.rename(id, name))),
  remove: (id) => attempt(call((service) => service.remove(id))),
  configure: async (changes) => {
    await attempt(call((service) => service.configure(changes)));
    const selectsFiles = changes.include ?? changes.exclude ?? changes.force;
    if (selectsFiles && (await kept?.watch())) await attempt(refresh());
  },
  exportProject: (id) =>
    call((service) => service.exportProject(id)).catch((error) => (report(problemOf(error)), null)),
  dismiss: (cause) => withdraw([cause]),
  applyUpdate,

  query: new Proxy({} as QueryClient, {
    get: (_, name: string) => (request?: unknown) =>
      call((service) => service.query(name, request)).then(joined),
  }),
  addOnnxModel: (files) => {
    const list = [...files];
    return call<EmbedderChoice>((service) => service.addOnnxModel(list));
  },
  provideRemoteEmbedder,
  addSummaries: (summaries) => call((service) => service.addSummaries(summaries)),
  records,
};

function attempt(action: Promise<void>): Promise<void> {
  return action.catch((error) => report(problemOf(error)));
}

function add(pending: Offer | Promise<Offer | null>): Promise<void> {
  const run = async () => {
    const offer = await pending;
    if (!offer) return;
    given = offer.kind === "folder" ? offer : null;
    await send(offer);
    await findFolder(false);
  };
  return attempt(run());
}

/** Comlink passes an object by reference only if it is an argument of its own. */
function send(offer: Offer): Promise<void> {
  if (offer.kind !== "folder") return call((service) => service.add(offer));
  const { folder, ...rest } = offer;
  return call((service) => service.add(rest, proxy(folder)));
}

async function pickFolder(): Promise<Offer | null> {
  try {
    return offerOfHandle(await showDirectoryPicker({ id: "project", mode: "read" }));
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return null;
    throw failure(
      "intake",
      `The folder picker failed: ${sentence(error)} Drop the folder instead.`,
    );
  }
}

async function refresh(): Promise<void> {
  const [folder, project] = [kept, state.project.peek()];
  if (!project) return;
  if (!folder)
    throw failure("intake", `Drop ${project.sourceName || "the folder"} again to read it.`);
  await folder.requestAccess();
  await call((service) => service.refresh(project.id, proxy(folder.offer.folder), null));
}

async function resume(): Promise<void> {
  const needsFolder = await call((service) => service.resume());
  if (needsFolder) await refresh();
}

/** Takes up the open project's folder, if a handle to it is stored. */
async function findFolder(catchUp: boolean): Promise<void> {
  const id = openId.peek();
  const handle = id ? await call((service) => service.folderHandle(id)) : undefined;
  const isGiven = !!handle && !!(await given?.handle?.isSameEntry(handle).catch(() => false));
  if (id !== openId.peek()) return;
  kept?.close();
  kept = undefined;
  if (!id || !handle) return;
  const follow = (paths: string[]) =>
    void attempt(call((service) => service.refresh(id, proxy(folder.offer.folder), paths)));
  const folder = (kept = new KeptFolder(handle, isGiven ? given : null, follow));
  if ((await folder.watch()) && catchUp) follow([""]);
}

function records<T>(id: string, collection: string): Records<T> {
  return {
    list: () => call((service) => service.listRecords(id, collection)) as Promise<T[]>,
    get: (key) =>
      call((service) => service.getRecord(id, collection, key)) as Promise<T | undefined>,
    put: (key, value) => call((service) => service.setRecord(id, collection, key, value)),
    delete: (key) => call((service) => service.setRecord(id, collection, key, undefined)),
    watch: (listener) => {
      const channel = new BroadcastChannel(NEWS_CHANNEL);
      channel.onmessage = ({ data }: MessageEvent<News>) => {
        if (data.kind === "records" && data.id === id && data.collection === collection) listener();
      };
      return () => channel.close();
    },
  };
}

effect(() => {
  kept?.close();
  kept = undefined;
  if (openId.value) void attempt(findFolder(state.progress.peek()?.stage === "opening"));
});

effect(() => {
  if (!hasProjects.value || persistence.peek() !== "unknown") return;
  const granted = navigator.storage.persist().catch(() => false);
  void granted.then((granted) => (persistence.value = granted ? "granted" : "refused"));
});

void registerServiceWorker();

// For the browser tests and the benchmarks. It is no public interface.
Reflect.set(globalThis, Symbol.for("dowse.engine"), engine);
