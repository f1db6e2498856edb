/** The open project, and the work that brings it up to date. Only one method runs at a time. */
import { failure, problemOf } from "../failure";
import type { Ready } from "../types";
import type { Walked } from "../wasm/engine/module";
import type { Context } from "./context";
import type { Embedders } from "./embedders";
import { runJobs } from "./jobs";
import { readFiles } from "./keyword-stage";
import { OpenProject } from "./open-project";
import { type PortableOffer, readPortable } from "./portable";
import { listRecords, type ProjectRecord } from "./project-record";
import { recognise } from "./recognition";
import { embedTexts } from "./semantic-stage";
import { nothingToIndex, type Source, walks } from "./sources";
import type { WordTable } from "./word-table";

export class Indexer {
  project: OpenProject | null = null;
  /** The source of a refresh that broke off. */
  interrupted: Source | null = null;
  /** The folders that the last walk left out. */
  skippedFolders = new Set<string>();

  readonly #context: Context;
  readonly #embedders: Embedders;
  readonly #words: WordTable;
  /** While a folder is being read, the stored vectors are not all that it will need. */
  #isReading = false;

  constructor(context: Context, embedders: Embedders, words: WordTable) {
    this.#context = context;
    this.#embedders = embedders;
    this.#words = words;
  }

  async open(id: string | null, signal = new AbortController().signal): Promise<void> {
    if (id === (this.project?.record.id ?? null)) return this.publish();
    if (id === null) return this.#adopt(null);
    this.#context.progress.show("opening");
    const record = (await listRecords(this.#context)).find((record) => record.id === id);
    if (!record) throw failure("storage", "That project is not stored in this browser.");
    const project = await OpenProject.read(this.#context, record, signal);
    if (project.wasRebuilt && !project.needsFolder) await this.#storeRebuilt(project, signal);
    // The page catches up with the folder of a project that arrives in this stage.
    this.#context.progress.show("opening");
    if (record.fileCount > 0) this.#embedders.get(record.settings.embedder).warmUp();
    // A full disk must not keep a project from being searched.
    await this.update(id, { openedAt: Date.now() }).catch(() => {});
    await this.#adopt(project);
  }

  /** Changes a project's record, and tells every tab. */
  async update(id: string, changes: Partial<ProjectRecord>): Promise<void> {
    const record = (await this.#context.database.updateProject(id, changes)) as ProjectRecord;
    if (this.project?.record.id === id) this.project.record = record;
    this.#context.announce({ kind: "projects" });
  }

  async remove(id: string): Promise<void> {
    if (this.project?.record.id === id) await this.#adopt(null);
    await this.#context.database.removeProject(id);
    this.#context.announce({ kind: "index", id });
    await this.publishProjects();
  }

  /** Refreshes the project that `source` is a version of, or makes a new one. */
  async add(
    source: Source,
    onChosen: (id: string) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    await this.#reading(async () => {
      const walk = walks(source, signal);
      const project = await recognise(this.#context, source.name, walk, this.project, signal);
      if (!project) return;
      const previous = this.project?.record.id ?? null;
      try {
        const walked = await walk(project.record.settings);
        if (walked.listing.files.length === 0)
          throw nothingToIndex(source.name, walked.listing.skipped);
        if (project !== this.project) await this.#adopt(project);
        this.#embedders
          .get(project.record.settings.embedder)
          .fetch()
          .catch(() => {});
        await this.#read(project, source, walked, () => onChosen(project.record.id), signal);
        await this.update(project.record.id, { openedAt: Date.now() });
        void this.#context.page.update({ changes: project.index.changes() ?? null });
      } catch (error) {
        const hasNoText = problemOf(error).cause === "intake" && project.status.files === 0;
        if (project !== this.project) project.close();
        else if (!project.isStored || hasNoText) await this.remove(project.record.id);
        await this.open(this.project?.record.id ?? previous);
        throw error;
      }
    });
  }

  async refresh(project: OpenProject, source: Source, isLive: boolean, signal: AbortSignal) {
    await this.#reading(async () => {
      const walked = await source.walk(project.record.settings, signal);
      await this.#read(project, source, walked, async () => {}, signal);
      const changes = project.index.changes() ?? null;
      if (!isLive || changes?.length) void this.#context.page.update({ changes });
    });
  }

  /** The file is stored whole before it replaces the open project, or not at all. */
  async import(offer: PortableOffer, signal: AbortSignal): Promise<void> {
    const project = await readPortable(this.#context, offer, signal);
    try {
      this.#embedders.get(project.record.settings.embedder).warmUp();
      await this.#linkAndStore(project, signal);
    } catch (error) {
      project.close();
      throw error;
    }
    await this.#adopt(project);
  }

  /** Does all that needs no folder. While another tab is at it, this waits to take over. */
  async complete(project: OpenProject, signal: AbortSignal): Promise<void> {
    const context = this.#context;
    await project.lock(signal, { urgent: false });
    if (project.needsFolder) return;
    project.applySettings();
    if (project.index.ready() === "none") context.progress.show("linking");
    await runJobs(context, project, signal, () => project.index.ready() === "none");
    await project.store();
    if (project.record.paused) return;

    const embedder = this.#embedders.get(project.record.settings.embedder);
    if (project.ready !== "semantic") {
      await embedTexts(context, project, embedder, signal);
      void context.page.withdraw(["model", "embedder", "disk-full"]);
      embedder.warmUp();
    }
    context.progress.hide();
    await runJobs(context, project, signal, () => true);
    await project.store();
  }

  async publish(): Promise<void> {
    const projects = await listRecords(this.#context);
    const { project } = this;
    const { page, nextRevision } = this.#context;
    const [record = null, status = null] = [project?.record, project?.status];
    void page.update({
      projects,
      project: record,
      status,
      ready: this.#ready(),
      revision: nextRevision(),
    });
  }

  async publishProjects(): Promise<void> {
    const projects = await listRecords(this.#context);
    const { project } = this;
    if (project)
      project.record = projects.find(({ id }) => id === project.record.id) ?? project.record;
    void this.#context.page.update({ projects, project: project?.record ?? null });
  }

  async #linkAndStore(project: OpenProject, signal: AbortSignal): Promise<void> {
    await project.lock(signal, { urgent: true });
    project.applySettings();
    this.#context.progress.show("linking");
    await runJobs(this.#context, project, signal, () => project.index.ready() === "none");
    await project.store();
  }

  /** If the disk is full, the store keeps the old index, and the rebuilt one is searched anyway. */
  async #storeRebuilt(project: OpenProject, signal: AbortSignal): Promise<void> {
    try {
      await this.#linkAndStore(project, signal);
    } catch (error) {
      if (problemOf(error).cause !== "disk-full") {
        project.close();
        throw error;
      }
      project.status = project.index.status();
    }
  }

  #ready(): Ready {
    const ready = this.project?.ready ?? "none";
    return this.#isReading && ready === "semantic" ? "keyword" : ready;
  }

  async #adopt(project: OpenProject | null): Promise<void> {
    this.project?.close();
    [this.project, this.interrupted, this.skippedFolders] = [project, null, new Set()];
    const { page } = this.#context;
    void page.update({ changes: null, queryNotice: null, settingsNotice: null, readOnly: false });
    void page.withdraw(["damaged"]);
    if (project) {
      void this.#words.load();
      const reportDamage = () => {
        const message = project.status.damage.join(" ");
        if (message && message !== reported)
          this.#context.report(failure("damaged", `The stored index was damaged. ${message}`));
        reported = message;
      };
      let reported = "";
      project.onChange = () => (reportDamage(), this.publish());
      reportDamage();
    }
    await this.publish();
  }

  async #reading(work: () => Promise<void>): Promise<void> {
    const { page, progress } = this.#context;
    this.#isReading = true;
    void page.update({ ready: this.#ready() });
    progress.show("listing");
    try {
      await work();
    } finally {
      this.#isReading = false;
      void page.update({ ready: this.#ready() });
    }
  }

  async #read(
    project: OpenProject,
    source: Source,
    walked: Walked,
    onStored: () => Promise<void>,
    signal: AbortSignal,
  ) {
    await project.lock(signal, { urgent: true });
    const isFirstBuild = project.ready === "none";
    const folders = walked.listing.skipped.filter(({ folder }) => folder);
    this.skippedFolders = new Set(folders.map(({ path }) => path));
    this.interrupted = null;
    try {
      await readFiles(this.#context, project, source, walked, onStored, signal);
    } catch (error) {
      const { cause } = problemOf(error);
      if (cause !== "intake") this.interrupted = source;
      if (isFirstBuild && cause !== "intake") await project.store().catch(() => {});
      if (project.isStored) await project.revert();
      throw error;
    }
  }
}
