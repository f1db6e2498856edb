/** Answers the page's queries, embedding the text that one wants. */
import { messageOf } from "../failure";
import { ProjectIndex } from "../wasm/engine/module";
import type { Context } from "./context";
import { embedderIdOf, type Embedders } from "./embedders";
import type { OpenProject } from "./open-project";

type Query = (request?: unknown, vector?: Float32Array) => unknown;

/** A new query is seldom the last: the next keystroke brings another within this time. */
const TYPING_MS = 1500;

export class Answers {
  readonly #context: Context;
  readonly #embedders: Embedders;
  /** Some queries, such as masking, need no project. */
  readonly #withoutProject = new ProjectIndex().queries();
  /** The page repeats its query whenever the index has changed. */
  #last: { key: string; vector: Float32Array } | undefined;
  #lastText = "";

  constructor(context: Context, embedders: Embedders) {
    this.#context = context;
    this.#embedders = embedders;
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
      const vector = await this.#embed(project, text);
      return ask(name, current()?.index.embedder() === embedder ? vector : undefined);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) this.#context.report(error);
      throw error;
    }
  }

  async #embed({ record, status }: OpenProject, text: string): Promise<Float32Array | undefined> {
    const choice = record.settings.embedder;
    if (status.embedded === 0 || status.embedder !== embedderIdOf(choice)) return undefined;
    const key = JSON.stringify([choice, text]);
    try {
      const last = this.#last;
      const vector =
        last?.key === key ? last.vector : await this.#embedders.get(choice).embedQuery(text);
      this.#last = { key, vector };
      void this.#context.page.update({ queryNotice: null });
      return vector;
    } catch (error) {
      const queryNotice = `The search went by keywords alone. ${messageOf(error)}`;
      void this.#context.page.update({ queryNotice });
      return undefined;
    }
  }
}
