/** What the page calls. It puts work in line; `Indexer` does it. */
import { releaseProxy, type Remote } from "comlink";
import { failure, problemOf } from "../failure";
import type { Folder } from "../folders/folder";
import type { FolderOffer, News, Offer } from "../protocol";
import { sliced } from "../slices";
import type { EmbedderChoice, Problem, ProjectSettings, Summary } from "../types";
import { Answers } from "./answers";
import type { Context } from "./context";
import { embedderIdOf, Embedders } from "./embedders";
import { Housekeeping } from "./housekeeping";
import { Indexer } from "./indexer";
import { dropOnnxModel, pickOnnxModel, storeOnnxModel } from "./onnx-models";
import { OpenProject } from "./open-project";
import { sampleId } from "./portable";
import { listRecords } from "./project-record";
import { Scheduler } from "./scheduler";
import { folderSource, zipSource } from "./sources";
import { WordTable } from "./word-table";

/** Where a project's folder handle is kept among its records. */
const HANDLE = ["folder", "handle"] as const;
/** What a new attempt may mend. */
const PASSING: Problem["cause"][] = [
  "intake",
  "settings",
  "import",
  "download",
  "model",
  "embedder",
  "disk-full",
];
const FIRST_RETRY_MS = 15_000;

export class Service {
  readonly #context: Context;
  readonly #embedders: Embedders;
  readonly #answers: Answers;
  readonly #indexer: Indexer;
  readonly #scheduler: Scheduler;
  readonly #housekeeping: Housekeeping;
  #isAboutToFollow = false;
  #isAboutToRefresh = false;
  #retry = { timer: undefined as ReturnType<typeof setTimeout> | undefined, delay: FIRST_RETRY_MS };

  constructor(context: Context) {
    this.#context = context;
    this.#embedders = new Embedders(context);
    const words = new WordTable(context);
    this.#answers = new Answers(context, this.#embedders, words);
    this.#indexer = new Indexer(context, this.#embedders, words);
    this.#housekeeping = new Housekeeping(context);
    this.#scheduler = new Scheduler({
      busy: () => {
        this.#housekeeping.postpone();
        clearTimeout(this.#retry.timer);
      },
      background: (signal) => this.#complete(signal),
      idle: () => this.#rest(),
      report: context.report,
    });
  }

  /** Opens this tab's project, or else the last that any tab opened. */
  reopen(preferred: string | null): Promise<void> {
    return this.#scheduler.run(async (signal) => {
      const projects = await listRecords(this.#context);
      void this.#context.page.update({ projects });
      const project = projects.find(({ id }) => id === preferred) ?? projects[0];
      await this.#indexer.open(project?.id ?? null, signal);
    });
  }

  open(id: string | null): Promise<void> {
    if (id === (this.#indexer.project?.record.id ?? null)) return Promise.resolve();
    return this.#anew((signal) => this.#indexer.open(id, signal));
  }

  add(
    offer: Exclude<Offer, FolderOffer> | Omit<FolderOffer, "folder">,
    folder?: Folder,
  ): Promise<void> {
    const context = this.#context;
    const keep = (handle: FileSystemDirectoryHandle | null) => (id: string) =>
      context.database.setRecord(id, ...HANDLE, handle ?? undefined);
    return this.#anew(async (signal) => {
      signal.throwIfAborted();
      if (offer.kind === "folder") {
        const source = folderSource(context, offer.name, folder as unknown as Remote<Folder>);
        return this.#indexer.add(source, keep(offer.handle), signal);
      }
      context.progress.show("opening");
      if (offer.kind === "zip") return this.#indexer.add(zipSource(offer.file), keep(null), signal);
      const isSample = ({ id }: { id: string }) =>
        offer.kind === "sample" && id === sampleId(context);
      const stored = (await listRecords(context)).find(isSample);
      return stored ? this.#indexer.open(stored.id, signal) : this.#indexer.import(offer, signal);
    });
  }

  /** `observed` holds the paths that the browser saw change; it is null if the user asks. */
  async refresh(id: string, folder: Folder, observed: string[] | null): Promise<void> {
    const remote = folder as unknown as Remote<Folder>;
    const task = async (signal: AbortSignal) => {
      this.#isAboutToRefresh = false;
      const { project } = this.#indexer;
      if (project?.record.id !== id || (observed && project.record.paused)) return;
      const source = folderSource(this.#context, project.record.sourceName, remote);
      await this.#indexer.refresh(project, source, observed !== null, signal);
    };
    if (!observed) return this.#anew(task);
    if (this.#isAboutToRefresh || observed.every((path) => this.#isSkipped(path)))
      return remote[releaseProxy]();
    this.#isAboutToRefresh = true;
    await this.#scheduler.run(task);
  }

  folderHandle(id: string): Promise<FileSystemDirectoryHandle | undefined> {
    return this.#context.database.getRecord(id, ...HANDLE) as Promise<
      FileSystemDirectoryHandle | undefined
    >;
  }

  cancel(): Promise<void> {
    return this.#scheduler.interrupt(async () => {
      const { project } = this.#indexer;
      if (!project?.isStored || project.ready === "semantic") return;
      await this.#indexer.update(project.record.id, { paused: true });
    });
  }

  /** Resolves with whether it cannot go on without the folder. */
  async resume(): Promise<boolean> {
    let needsFolder = false;
    await this.#anew(async (signal) => {
      const { project, interrupted } = this.#indexer;
      if (!project) return;
      if (interrupted) return this.#indexer.refresh(project, interrupted, false, signal);
      needsFolder = project.needsFolder;
      if (project.record.paused) await this.#indexer.update(project.record.id, { paused: false });
    });
    return needsFolder;
  }

  async rename(id: string, name: string): Promise<void> {
    if (!name.trim()) throw failure("settings", "A project's name cannot be empty.");
    await this.#indexer.update(id, { name: name.trim() });
    await this.#indexer.publishProjects();
  }

  remove(id: string): Promise<void> {
    const task = async () => {
      const record = (await listRecords(this.#context)).find((record) => record.id === id);
      await this.#indexer.remove(id);
      if (record) await dropOnnxModel(this.#context, record.settings.embedder);
      void this.#context.page.withdraw(["disk-full", "newer-format", "damaged"]);
    };
    return this.#indexer.project?.record.id === id ? this.#anew(task) : task();
  }

  configure(changes: Partial<ProjectSettings>): Promise<void> {
    return this.#scheduler.run(async (signal) => {
      const { project } = this.#indexer;
      if (!project) return;
      await project.lock(signal, { urgent: true });
      const old = project.record.settings;
      const settings = { ...old, ...changes };
      const paused = project.record.paused && !("mode" in changes || "embedder" in changes);
      project.record = { ...project.record, settings };
      project.applySettings();
      await project.store({ settings, paused }).catch(async (error) => {
        project.record = { ...project.record, settings: old };
        await project.revert();
        throw error;
      });
      if (changes.embedder) void this.#context.page.withdraw(["model", "embedder"]);
      await dropOnnxModel(this.#context, old.embedder);
    });
  }

  async exportProject(id: string): Promise<File> {
    const record = (await listRecords(this.#context)).find((record) => record.id === id);
    if (!record) throw failure("storage", "That project is not stored in this browser.");
    const { project } = this.#indexer;
    const isOpen = project?.record.id === id && project.index.ready() !== "none";
    const source = isOpen ? project : await OpenProject.read(this.#context, record);
    try {
      const bytes = source.index.toExport(record.name) as Uint8Array<ArrayBuffer>;
      return new File([bytes], `${record.name}.dowse`, { type: "application/octet-stream" });
    } finally {
      if (!isOpen) source.close();
      if (!isOpen && source.wasRebuilt) this.#context.progress.hide();
    }
  }

  query(name: string, request: unknown): Promise<unknown> {
    return this.#answers.answer(() => this.#indexer.project, name, request).then(sliced);
  }

  async addOnnxModel(files: File[]): Promise<EmbedderChoice> {
    const [choice, model] = await pickOnnxModel(files);
    await this.#embedders.check(embedderIdOf(choice), model);
    await storeOnnxModel(this.#context, choice, model);
    return choice;
  }

  addSummaries(summaries: Summary[]): Promise<void> {
    const { project } = this.#indexer;
    const add = async () => {
      if (!project || project !== this.#indexer.project) throw new Error("The project was closed.");
      // They were paid for, so not even a cancel drops them.
      await project.lock(new AbortController().signal, { urgent: true });
      for (const { key, summary } of summaries) project.index.addSummary(key, summary);
      await project.store();
    };
    return new Promise(
      (resolve, reject) => void this.#scheduler.run(() => add().then(resolve, reject)),
    );
  }

  listRecords(id: string, collection: string): Promise<unknown[]> {
    return this.#context.database.listRecords(id, collection);
  }

  getRecord(id: string, collection: string, key: string): Promise<unknown> {
    return this.#context.database.getRecord(id, collection, key);
  }

  /** `undefined` deletes. */
  async setRecord(id: string, collection: string, key: string, value: unknown): Promise<void> {
    await this.#context.database.setRecord(id, collection, key, value);
    this.#context.announce({ kind: "records", id, collection });
  }

  /** Takes in what another tab has done. */
  hear(news: News): void {
    const { project } = this.#indexer;
    const isOurs = "id" in news && news.id === project?.record.id;
    if (news.kind === "lock-wanted" && isOurs) {
      void this.#scheduler.run(() => Promise.resolve(project?.unlock()));
    } else if (news.kind === "index" && isOurs) {
      this.#follow();
    } else if (news.kind === "index" || news.kind === "projects") {
      this.#indexer.publishProjects().catch(this.#context.report);
    }
  }

  #follow(): void {
    if (this.#isAboutToFollow) return;
    this.#isAboutToFollow = true;
    void this.#scheduler.run(async () => {
      this.#isAboutToFollow = false;
      const { project } = this.#indexer;
      const exists = (await listRecords(this.#context)).some(({ id }) => id === project?.record.id);
      await (exists ? project?.follow() : this.#indexer.open(null));
    });
  }

  /** For what the user has just asked: it ends the work under way, and its complaints. */
  #anew(task: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.#retry.delay = FIRST_RETRY_MS;
    return this.#scheduler.interrupt((signal) => {
      void this.#context.page.withdraw(PASSING);
      void this.#context.page.update({ paused: false });
      return task(signal);
    });
  }

  #isSkipped(path: string): boolean {
    const names = path.split("/");
    return names.some((_, last) =>
      this.#indexer.skippedFolders.has(names.slice(0, last + 1).join("/")),
    );
  }

  async #complete(signal: AbortSignal): Promise<void> {
    const { project } = this.#indexer;
    if (!project) return;
    if (project.ready === "semantic" || project.needsFolder) this.#context.progress.hide();
    try {
      await this.#indexer.complete(project, signal);
    } catch (error) {
      if (problemOf(error).cause === "embedder") {
        this.#retry.timer = setTimeout(() => void this.#scheduler.run(), this.#retry.delay);
        this.#retry.delay *= 2;
      }
      throw error;
    }
  }

  #rest(): void {
    const { project, interrupted } = this.#indexer;
    project?.unlock();
    const paused = !!project && (project.ready !== "semantic" || interrupted !== null);
    void this.#context.page.update({ paused, readOnly: false });
    this.#context.progress.hide();
    this.#housekeeping.schedule(project !== null);
  }
}
