/** A project in memory, and its way to and from the database. */
import { failure } from "../failure";
import type { Ready } from "../types";
import type { IndexStatus, ProjectIndex, Queries } from "../wasm/engine/module";
import type { Context } from "./context";
import { embedderIdOf } from "./embedders";
import { rebuild } from "./parsing";
import { listRecords, type ProjectRecord } from "./project-record";

/** The most work that a crash loses, unless storing is slow. */
const CHECKPOINT_MS = 2000;

export class OpenProject {
  record: ProjectRecord;
  index: ProjectIndex;
  queries: Queries;
  /** As of the last read or write of the database. */
  status: IndexStatus;
  isStored: boolean;
  /** Whether reading it meant parsing its stored text again. */
  wasRebuilt = false;
  /** Called after each read or write. */
  onChange: () => Promise<void> = async () => {};

  readonly #context: Context;
  #unlock: (() => void) | null = null;
  #storing: Promise<void> = Promise.resolve();
  #checkpointAt = 0;

  constructor(context: Context, record: ProjectRecord, index: ProjectIndex, isStored: boolean) {
    this.#context = context;
    this.record = record;
    this.index = index;
    this.queries = index.queries();
    this.status = index.status();
    this.isStored = isStored;
  }

  /** It has every file whose text is stored, so no query sees a half-rebuilt index. */
  static async read(
    context: Context,
    record: ProjectRecord,
    signal?: AbortSignal,
  ): Promise<OpenProject> {
    const index = await context.database.read(record.id);
    const wasRebuilt = await rebuild(context, index, signal);
    return Object.assign(new OpenProject(context, record, index, true), { wasRebuilt });
  }

  get ready(): Ready {
    return this.isStored ? this.status.ready : "none";
  }

  /** Whether files wait to be read, without which nothing else can go on. */
  get needsFolder(): boolean {
    return this.status.pending_files > 0 || this.status.files === 0;
  }

  /** Makes this tab the project's one writer, with what any other has written. */
  async lock(signal: AbortSignal, { urgent }: { urgent: boolean }): Promise<void> {
    signal.throwIfAborted();
    if (this.#unlock) return;
    const { page, announce } = this.#context;
    const name = `dowse-project:${this.record.id}`;
    this.#unlock = await acquire(name, { ifAvailable: true });
    if (!this.#unlock) {
      void page.update({ readOnly: true });
      const granted = acquire(name, { signal });
      if (urgent) announce({ kind: "lock-wanted", id: this.record.id });
      this.#unlock = await granted;
    }
    void page.update({ readOnly: false });
    this.#checkpointAt = performance.now() + CHECKPOINT_MS;
    await this.follow();
  }

  unlock(): void {
    this.#unlock?.();
    this.#unlock = null;
  }

  /** Catches up with another tab's writes. */
  async follow(): Promise<void> {
    if (!this.isStored) return;
    const { id } = this.record;
    const record = (await listRecords(this.#context)).find((record) => record.id === id);
    if (!record) throw failure("storage", `${this.record.name} has been deleted.`);
    this.record = record;
    if (!(await this.#context.database.isCurrent(id, this.index))) await this.revert();
  }

  /** Goes back to what is stored. */
  async revert(): Promise<void> {
    const index = await this.#context.database.read(this.record.id);
    await rebuild(this.#context, index);
    this.#free();
    [this.index, this.queries, this.status] = [index, index.queries(), index.status()];
    await this.onChange();
  }

  /** Gives the index the record's mode and embedder. */
  applySettings(): void {
    const { settings, ownMode } = this.record;
    const notices = [
      this.index.setMode(settings.mode ?? ownMode ?? "signature"),
      this.index.setEmbedder(embedderIdOf(settings.embedder)),
    ].filter(Boolean);
    if (notices.length > 0) void this.#context.page.update({ settingsNotice: notices.join(" ") });
  }

  /** Writes the index and `changes` to the record in one transaction. Needs the lock. */
  store(changes: Partial<ProjectRecord> = {}): Promise<void> {
    this.#checkpointAt = Infinity;
    const write = () => this.#write(changes);
    return (this.#storing = this.#storing.then(write, write));
  }

  async storeIfDue(): Promise<void> {
    if (performance.now() >= this.#checkpointAt) await this.store();
  }

  close(): void {
    this.unlock();
    this.#free();
  }

  async #write(changes: Partial<ProjectRecord>): Promise<void> {
    const start = performance.now();
    const { database, announce } = this.#context;
    const commit = this.index.nextCommit();
    const { id } = this.record;
    if (commit) {
      const status = this.index.status();
      const facts = { fileCount: status.files, mode: status.mode, storedBytes: commit.storedBytes };
      const fields = { ...(this.isStored ? {} : this.record), ...changes, ...facts };
      this.record = (await database.commit(id, fields, commit)) as ProjectRecord;
      [this.status, this.isStored] = [status, true];
      announce({ kind: "index", id });
    } else if (Object.keys(changes).length > 0) {
      this.record = (await database.updateProject(id, changes)) as ProjectRecord;
      this.status = this.index.status();
      announce({ kind: "projects" });
    }
    const now = performance.now();
    this.#checkpointAt = now + Math.max(CHECKPOINT_MS, 5 * (now - start));
    if (commit || Object.keys(changes).length > 0) await this.onChange();
  }

  #free(): void {
    this.queries.free();
    this.index.free();
  }
}

/** Resolves with the way to release the lock, or with null if it was not available. */
function acquire(name: string, options: LockOptions): Promise<(() => void) | null> {
  return new Promise((resolve, reject) => {
    const hold = (lock: Lock | null) =>
      lock ? new Promise<void>((release) => resolve(release)) : resolve(null);
    navigator.locks.request(name, options, hold).catch(reject);
  });
}
