/** Answers the page's queries, embedding the text that one wants. */
import { messageOf } from "../failure";
import { ProjectIndex } from "../wasm/engine/module";
import type { Context } from "./context";
import { embedderIdOf, type Embedders } from "./embedders";
import type { OpenProject } from "./open-project";
import type { WordTable } from "./word-table";

type Query = (request?: unknown, vector?: Float32Array) => unknown;

interface Embedded {
  vector?: Float32Array;
  trouble?: string;
}

/** A new query is seldom the last: the next keystroke brings another within this time. */
const TYPING_MS = 1500;

export class Answers {
  readonly #context: Context;
  readonly #embedders: Embedders;
  readonly #words: WordTable;
  /** Some queries, such as masking, need no project. */
  readonly #withoutProject = new ProjectIndex().queries();
  /** The page repeats its query whenever the index has changed. */
  #last: { key: string; vector: Float32Array } | undefined;
  #lastText = "";

  constructor(context: Context, embedders: Embedders, words: WordTable) {
    this.#context = context;
    this.#embedders = embedders;
    this.#words = words;
  }

  /** `current` is asked again after each wait, since the project may have been replaced. */
  async answer(
    current: () => OpenProject | null,
    name: string,
    request: unknown,
  ): Promise<unknown> {
    const ask = (name: string, vector?: Float32Array) => {
      const queries = current()?.queries ?? this.#withoutProject;
      return (queries as unknown as Record<string, Query | undefined>)[name]?.(request, vector);
    };
    try {
      const project = current();
      const text = ask(`${name}Wants`);
      if (typeof text !== "string" || !project) return ask(name);
      if (text !== this.#lastText) this.#context.pool.spareCore(TYPING_MS);
      this.#lastText = text;
      const { embedder } = project.status;
      const [absence, { vector, trouble }] = await Promise.all([
        this.#words.absence(),
        this.#embed(project, text),
      ]);
      const queryNotice = absence ? `The search went by keywords alone. ${absence}` : trouble;
      void this.#context.page.update({ queryNotice: queryNotice ?? null });
      return ask(name, current()?.index.embedder() === embedder ? vector : undefined);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) this.#context.report(error);
      throw error;
    }
  }

  async #embed({ record, status }: OpenProject, text: string): Promise<Embedded> {
    const choice = record.settings.embedder;
    if (status.embedded === 0 || status.embedder !== embedderIdOf(choice)) return {};
    const key = JSON.stringify([choice, text]);
    try {
      const last = this.#last;
      const vector =
        last?.key === key ? last.vector : await this.#embedders.get(choice).embedQuery(text);
      this.#last = { key, vector };
      return { vector };
    } catch (error) {
      return { trouble: `The search went by keywords and the word table. ${messageOf(error)}` };
    }
  }
}
