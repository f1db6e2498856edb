/** Carries one question from Send to its stored answer. */
import { engine } from "../../engine";
import { messageOf } from "../../ui";
import type { SentRequest } from "../providers/transport";
import type { Wait } from "../providers/types";
import { budgetFor } from "../settings/budget";
import { connectionTo } from "../settings/keys";
import { answer } from "./answer";
import { whileAnswering } from "./recovery";
import * as store from "./store";
import { throttled } from "./throttled";
import { retitled } from "./titles";
import { type Conversation, type Turn, VERSION } from "./types";
import { pathTo } from "./versions";

const DRAW_MILLISECONDS = 50;
/** A crash loses no more of an answer than this. */
const SAVE_MILLISECONDS = 400;

export interface Job {
  project: string;
  conversation: Conversation;
  /** All its other turns, of every version. */
  others: Turn[];
  turn: Turn;
  /** An attempt at the same question that brought nothing, and so is not kept as a version. */
  discarded?: Turn;
  budget?: number;
  signal: AbortSignal;
  /** Is filled with what is sent. */
  requests: SentRequest[];
  onChange: (turn: Turn) => void;
  onWait: (wait: Wait | null) => void;
}

/** The ids of turns that could not be stored. They go with their conversation's next turn. */
const unsaved = new Set<string>();

/** Never rejects. */
export async function carryOut(job: Job): Promise<{ turn: Turn; isStored: boolean }> {
  const { project, others, discarded, requests, signal, onWait } = job;
  const { id, endpoint } = job.conversation;
  const connection = connectionTo(endpoint);
  const earlier = pathTo(others, job.turn.parent);
  let turn = await masked(job.turn, connection.key);

  let storedRequests = 0;
  const put = async () => {
    await store.turnsOf(project, id).put(turn.id, turn);
    const { length } = requests;
    if (length === storedRequests) return;
    await store.requestsOf(project).put(turn.id, { version: VERSION, requests });
    storedRequests = length;
  };
  const putAll = async () => {
    const conversation = retitled(job.conversation, others, earlier[0] ?? turn);
    await store.conversationsOf(project).put(id, conversation);
    for (const old of others.filter((old) => unsaved.has(old.id))) {
      await store.turnsOf(project, id).put(old.id, old);
      unsaved.delete(old.id);
    }
    await put();
    if (discarded) await store.deleteTurns(project, id, [discarded]);
  };

  async function work() {
    const hasBegun = await store.saved(putAll());
    if (!turn.failure) {
      const draw = throttled(DRAW_MILLISECONDS, job.onChange);
      const save = throttled<void>(SAVE_MILLISECONDS, () => void store.saved(put()));
      const onChange = (changed: Turn) => {
        turn = changed;
        draw(turn);
        save();
      };
      const budget = job.budget ?? (await budgetFor(connection, signal));
      const onRequest = (request: SentRequest) => requests.push(request);
      const hooks = { onChange, onRequest, onWait };
      turn = await answer({ project, turn, earlier, connection, budget, signal, ...hooks });
      save.cancel();
      draw.cancel();
    }
    const isStored = await store.saved(hasBegun ? put() : putAll());
    if (isStored) await store.saved(store.sweepIfDeleted(project, id));
    else unsaved.add(turn.id);
    return { turn, isStored };
  }
  return whileAnswering(() => turn, work);
}

/** A question is masked before it is stored, as well as before it is sent. */
async function masked(turn: Turn, key: string): Promise<Turn> {
  const typed = key.length < 12 ? turn.question : turn.question.replaceAll(key, "[your key]");
  try {
    const question = await engine.query.mask(typed);
    const notices = question === turn.question ? [] : ["A secret in your question was masked."];
    return { ...turn, question, notices };
  } catch (error) {
    const failure = { cause: "other" as const, message: messageOf(error), detail: "" };
    return { ...turn, question: typed, state: "failed", failure };
  }
}
