/** The conversations of the open project. They live here, so closing the panel stops nothing. */
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { projectId } from "../../answers";
import { engine } from "../../engine";
import { announce, messageOf } from "../../ui";
import type { SentRequest } from "../providers/transport";
import type { Endpoint } from "../providers/types";
import { budgetFor } from "../settings/budget";
import { connectionTo } from "../settings/keys";
import { chosenEndpoint } from "../settings/settings";
import { answer } from "./answer";
import * as store from "./store";
import { throttled } from "./throttled";
import { answerOf } from "./turns";
import { type Conversation, type Turn, VERSION } from "./types";

const DRAW_MILLISECONDS = 50;
const SAVE_MILLISECONDS = 1000;
const LONGEST_TITLE = 80;

/** A turn of this tab. It is shown from here until the store is known to have all of it. */
interface Run {
  conversation: Conversation;
  /** The conversation's turns, ending with this one. */
  turns: Turn[];
  requests: SentRequest[];
  stop: AbortController;
  finished: Promise<void>;
}

const runs = signal<ReadonlyMap<string, Run>>(new Map());
/** Null until the open conversation's turns are read. */
const storedTurns = signal<Turn[] | null>(null);
/** The ids of turns that could not be stored. They go with their conversation's next turn. */
const unsaved = new Set<string>();
/** Null for a conversation that has no question yet; undefined until the list is read. */
const openId = signal<string | null | undefined>(undefined);

/** The latest first. */
export const conversations = signal<Conversation[]>([]);
/** How many more conversations there are, which a newer release has written. */
export const unreadable = signal(0);
export const storageProblem = signal<string | null>(null);

const run = computed(() => runs.value.get(openId.value ?? ""));
export const conversation = computed(
  () => conversations.value.find(({ id }) => id === openId.value) ?? run.value?.conversation,
);
export const turns = computed(() => run.value?.turns ?? storedTurns.value ?? []);
/** A question must wait for this, or it would go without its history, and to another model. */
export const isLoading = computed(() => openId.value !== null && !run.value && !storedTurns.value);
export const isAnswering = computed(() => run.value?.turns.at(-1)?.state === "running");

/** A conversation keeps its model, from the first word that a model says in it. */
export const endpoint = computed((): Endpoint | null => {
  const hasSpoken = isAnswering.value || turns.value.some((turn) => answerOf(turn));
  return (hasSpoken ? null : chosenEndpoint.value) ?? conversation.value?.endpoint ?? null;
});

effect(() => {
  const project = projectId.value;
  untracked(() => {
    for (const { stop } of runs.value.values()) stop.abort();
    conversations.value = [];
    open(undefined);
  });
  if (!project) return;
  return follow(
    store.conversationsOf(project),
    () => store.conversationsOf(project).list(),
    (list) => {
      conversations.value = list.filter(store.isReadable).sort((a, b) => b.updatedAt - a.updatedAt);
      unreadable.value = list.length - conversations.value.length;
      if (openId.value === undefined) open(conversations.value[0]?.id ?? null);
      else if (openId.value && !conversation.value) open(null);
    },
  );
});

effect(() => {
  const [project, id] = [projectId.value, openId.value];
  if (!project || !id) return;
  const show = (list: Turn[]) => (storedTurns.value = list);
  return follow(store.turnsOf(project, id), () => store.listTurns(project, id), show);
});

/** With null, starts a new conversation. */
export function open(id: string | null | undefined): void {
  if (id === openId.peek()) return;
  batch(() => {
    storedTurns.value = null;
    openId.value = id;
  });
}

interface Question {
  text: string;
  pins: string[];
  /** The turn that this one replaces, with all after it. */
  instead?: Turn;
  budget?: number;
}

export function send(question: Question): void {
  const [project, target] = [projectId.value, endpoint.value];
  if (!project || !target || isAnswering.value) return;
  const before = turns.value;
  const cut = before.findIndex(({ id }) => id === question.instead?.id);
  const [earlier, replaced] = cut < 0 ? [before, []] : [before.slice(0, cut), before.slice(cut)];

  const now = Math.max(Date.now(), (earlier.at(-1)?.askedAt ?? 0) + 1);
  const fresh = { version: VERSION, id: crypto.randomUUID(), title: "", createdAt: now };
  const started = { ...(conversation.value ?? fresh), endpoint: target, updatedAt: now };
  const turn: Turn = {
    version: VERSION,
    id: crypto.randomUUID(),
    askedAt: now,
    question: question.text,
    pins: question.pins,
    state: "running",
    steps: [],
    notices: [],
  };
  const previous = run.value?.finished;
  const next: Run = {
    conversation: started,
    turns: [...earlier, turn],
    requests: [],
    stop: new AbortController(),
    finished: Promise.resolve(previous).then(() => carryOut(project, next, replaced, question)),
  };
  batch(() => {
    runs.value = new Map(runs.value).set(started.id, next);
    open(started.id);
  });
}

export function stop(): void {
  run.value?.stop.abort();
}

export async function rename(target: Conversation, title: string): Promise<void> {
  const project = projectId.value;
  if (!project || !title.trim()) return;
  await saved(store.conversationsOf(project).put(target.id, { ...target, title: title.trim() }));
}

export async function remove({ id }: Conversation): Promise<void> {
  const [project, running] = [projectId.value, runs.value.get(id)];
  if (!project) return;
  running?.stop.abort();
  await running?.finished;
  forgetRun(id);
  if (openId.value === id) open(null);
  await saved(store.deleteConversation(project, id));
}

export async function turnsIn({ id }: Conversation): Promise<Turn[]> {
  return runs.value.get(id)?.turns ?? store.listTurns(projectId.value ?? "", id);
}

export async function requestsIn(turn: Turn): Promise<SentRequest[]> {
  if (run.value?.turns.at(-1)?.id === turn.id) return run.value.requests;
  return (await store.requestsOf(projectId.value ?? "").get(turn.id))?.requests ?? [];
}

async function carryOut(project: string, own: Run, replaced: Turn[], { budget }: Question) {
  const { id, endpoint, title } = own.conversation;
  const earlier = own.turns.slice(0, -1);
  const connection = connectionTo(endpoint);
  const isShown = () => runs.value.get(id)?.stop === own.stop;
  const draw = throttled(DRAW_MILLISECONDS, (turn: Turn) => {
    if (isShown()) runs.value = new Map(runs.value).set(id, { ...own, turns: [...earlier, turn] });
  });
  const put = async (turn: Turn) => {
    const sent = { version: VERSION, requests: own.requests };
    await store.turnsOf(project, id).put(turn.id, turn);
    await store.requestsOf(project).put(turn.id, sent);
  };
  const save = throttled(SAVE_MILLISECONDS, (turn: Turn) => void saved(put(turn)));

  const asked = await masked(own.turns.at(-1)!, connection.key);
  const titled = { ...own.conversation, title: title || titleOf(asked.question) };
  const putAll = async (turn: Turn) => {
    await store.conversationsOf(project).put(id, titled);
    for (const old of earlier.filter((old) => unsaved.has(old.id))) {
      await store.turnsOf(project, id).put(old.id, old);
      unsaved.delete(old.id);
    }
    await put(turn);
    await store.deleteTurns(project, id, replaced);
  };
  const hasBegun = await saved(putAll(asked));

  const ended = asked.failure
    ? asked
    : await answer({
        project,
        turn: asked,
        earlier,
        connection,
        budget: budget ?? (await budgetFor(connection, own.stop.signal)),
        signal: own.stop.signal,
        onRequest: (request) => own.requests.push(request),
        onChange(turn) {
          draw(turn);
          save(turn);
        },
      });
  save.cancel();
  draw.cancel();
  const isStored = await saved(hasBegun ? put(ended) : putAll(ended));
  if (isStored) await saved(store.sweepIfDeleted(project, id));
  else unsaved.add(ended.id);
  draw(ended);
  announce(ended.state === "done" ? "The answer is complete." : "The answer has stopped.");
  if (!isStored || !isShown()) return;
  batch(() => {
    if (openId.value === id) storedTurns.value = [...earlier, ended];
    forgetRun(id);
  });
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

function titleOf(question: string): string {
  const letters = [...question.trim().replace(/\s+/g, " ")];
  return letters.slice(0, LONGEST_TITLE).join("") + (letters.length > LONGEST_TITLE ? "…" : "");
}

function forgetRun(id: string): void {
  runs.value = new Map([...runs.value].filter(([other]) => other !== id));
}

async function saved(writing: Promise<void>): Promise<boolean> {
  try {
    await writing;
    return true;
  } catch (error) {
    storageProblem.value = `The conversation could not be saved. ${messageOf(error)}`;
    return false;
  }
}

/** Shows what `read` gives, now and after every change. Returns the way to stop. */
function follow<T>(
  records: { watch(listener: () => void): () => void },
  read: () => Promise<T[]>,
  show: (list: T[]) => void,
): () => void {
  let latest = 0;
  const refresh = async () => {
    const own = ++latest;
    const list = await read().catch((error) => {
      storageProblem.value = `The conversations could not be read. ${messageOf(error)}`;
      return [];
    });
    if (own === latest) batch(() => show(list));
  };
  void refresh();
  const unwatch = records.watch(() => void refresh());
  return () => {
    latest++;
    unwatch();
  };
}
