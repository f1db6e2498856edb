/** The conversations of the open project. They live here, so closing the panel stops nothing. */
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { projectId, searchable } from "../../answers";
import { announce } from "../../ui";
import { hasBegun } from "../providers/parts";
import type { SentRequest } from "../providers/transport";
import type { Endpoint, Wait } from "../providers/types";
import { chosenEndpoint, isSameEndpoint, settings } from "../settings/settings";
import { INTERRUPTED } from "./answer";
import { recover } from "./recovery";
import { carryOut } from "./run";
import * as store from "./store";
import { pinsOf } from "./thread";
import { retitled } from "./titles";
import { answerOf } from "./turns";
import { type Conversation, type Turn, VERSION } from "./types";
import { shownTurns } from "./versions";

/** A turn of this tab. It is shown from here until the store is known to have all of it. */
interface Run {
  conversation: Conversation;
  others: Turn[];
  turn: Turn;
  wait: Wait | null;
  requests: SentRequest[];
  stop: AbortController;
  finished: Promise<void>;
}

const runs = signal<ReadonlyMap<string, Run>>(new Map());
/** Null until the open conversation's turns are read. */
const storedTurns = signal<Turn[] | null>(null);
/** Null for a conversation that has no question yet; undefined until the list is read. */
const openId = signal<string | null | undefined>(undefined);

/** The latest first. */
export const conversations = signal<Conversation[]>([]);
/** How many more conversations there are, which a newer release has written. */
export const unreadable = signal(0);

const run = computed(() => runs.value.get(openId.value ?? ""));
export const conversation = computed(
  () => conversations.value.find(({ id }) => id === openId.value) ?? run.value?.conversation,
);
/** A question must wait for this, or it would go without its history, and to another model. */
export const isLoading = computed(() => openId.value !== null && !run.value && !storedTurns.value);
export const isAnswering = computed(() => run.value?.turn.state === "running");
/** Why the answer is not coming, if that is known. */
export const wait = computed(() => run.value?.wait ?? null);

/** Of every version. */
export const allTurns = computed(() => turnsOfRun(run.value) ?? storedTurns.value ?? []);
export const turns = computed(() =>
  shownTurns(allTurns.value, isAnswering.value ? undefined : conversation.value?.chosen),
);
/** Those that go with the next question. */
export const pins = computed(() => stillPinned(pinsOf(turns.value.at(-1))));

/**
 * A conversation keeps its model from the first word that a model says in it, so that it goes to
 * no other provider unasked. The model's address is the one that was saved last.
 */
export const endpoint = computed((): Endpoint | null => {
  if (isAnswering.value) return run.value!.conversation.endpoint;
  const own = conversation.value?.endpoint;
  if (!own || !allTurns.value.some(answerOf)) return chosenEndpoint.value ?? own ?? null;
  const { provider, model } = own;
  return settings.value.endpoints.find((e) => e.provider === provider && e.model === model) ?? own;
});

effect(() => {
  const project = projectId.value;
  untracked(() => {
    for (const { stop } of runs.value.values()) stop.abort(INTERRUPTED);
    conversations.value = [];
    open(undefined);
  });
  if (!project) return;
  return store.follow(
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

// This tab's own answer is saved several times a second, and need not be read back.
const hasRun = computed(() => run.value !== undefined);
effect(() => {
  const [project, id] = [projectId.value, openId.value];
  if (!project || !id || hasRun.value) return;
  const show = (list: Turn[]) => (storedTurns.value = list);
  return store.follow(store.turnsOf(project, id), () => store.listTurns(project, id), show);
});

effect(() => {
  const [project, id, stored] = [searchable.value, openId.value, storedTurns.value];
  if (!project || !id || !stored) return;
  const waiting = new AbortController();
  recover(project, id, stored, waiting.signal);
  return () => waiting.abort();
});

// Whoever saves another model while a failure is showing means to retry with it.
let chosenBefore = chosenEndpoint.peek();
chosenEndpoint.subscribe((chosen) => {
  const isAnother = chosen && !(chosenBefore && isSameEndpoint(chosen, chosenBefore));
  chosenBefore = chosen;
  if (isAnother && turns.peek().at(-1)?.failure) switchTo(chosen);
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
  /** The turn of which this is a new version. */
  instead?: Turn;
  budget?: number;
}

export function send({ text, pins, instead, budget }: Question): void {
  const [project, target] = [projectId.value, endpoint.value];
  if (!project || !target || isAnswering.value) return;
  const all = allTurns.value;
  const discarded = instead?.question === text && isBarren(instead) ? instead : undefined;
  const others = all.filter(({ id }) => id !== discarded?.id);

  const now = Math.max(Date.now(), (all.at(-1)?.askedAt ?? 0) + 1);
  const turn: Turn = {
    version: VERSION,
    id: crypto.randomUUID(),
    parent: instead ? instead.parent : (turns.value.at(-1)?.id ?? null),
    askedAt: now,
    question: text,
    pins,
    endpoint: target,
    state: "running",
    steps: [],
    notices: [],
  };
  const before = conversation.value ?? { id: crypto.randomUUID(), title: "", createdAt: now };
  const changes = { version: VERSION, endpoint: target, updatedAt: now, chosen: turn.id };
  const started: Conversation = { ...before, ...changes, unpinned: [] };
  const { id } = started;

  const [stop, requests] = [new AbortController(), [] as SentRequest[]];
  const isShown = () => runs.value.get(id)?.stop === stop;
  const show = (changes: Partial<Run>) => {
    if (isShown()) runs.value = new Map(runs.value).set(id, { ...runs.value.get(id)!, ...changes });
  };
  const finished = Promise.resolve(run.value?.finished).then(async () => {
    const { turn: ended, isStored } = await carryOut({
      ...{ project, conversation: started, others, turn, discarded, budget, requests },
      signal: stop.signal,
      onChange: (turn) => show({ turn }),
      onWait: (wait) => show({ wait }),
    });
    announce(ended.state === "done" ? "The answer is complete." : "The answer has stopped.");
    if (!isStored || !isShown()) return show({ turn: ended, wait: null });
    batch(() => {
      if (openId.value === id) storedTurns.value = [...others, ended];
      forgetRun(id);
    });
  });
  const next = { conversation: started, others, turn, wait: null, requests, stop, finished };
  batch(() => {
    runs.value = new Map(runs.value).set(id, next);
    showAtOnce(started);
    open(id);
  });
}

export function retry(turn: Turn, budget?: number): void {
  send({ text: turn.question, pins: stillPinned(turn.pins), instead: turn, budget });
}

export function stop(): void {
  run.value?.stop.abort();
}

/** Shows this version of a turn, with what followed it. */
export function choose(turn: Turn): void {
  const all = allTurns.value;
  const [first = turn] = shownTurns(all, turn.id);
  amend((own) => retitled({ ...own, chosen: turn.id }, all, first));
}

export function unpin(pin: string): void {
  if (!pins.value.includes(pin)) return;
  amend((own) => ({ ...own, unpinned: [...(own.unpinned ?? []), pin] }));
}

/** The open conversation goes on with this model. */
export function switchTo(endpoint: Endpoint): void {
  amend((own) => ({ ...own, endpoint }));
}

export async function rename(target: Conversation, title: string): Promise<void> {
  if (title.trim()) await save({ ...target, title: title.trim() });
}

export async function remove({ id }: Conversation): Promise<void> {
  const [project, running] = [projectId.value, runs.value.get(id)];
  if (!project) return;
  running?.stop.abort();
  await running?.finished;
  forgetRun(id);
  if (openId.value === id) open(null);
  await store.saved(store.deleteConversation(project, id));
}

/** Those that it shows. */
export async function turnsIn({ id, chosen }: Conversation): Promise<Turn[]> {
  const all = turnsOfRun(runs.value.get(id)) ?? (await store.listTurns(projectId.value ?? "", id));
  return shownTurns(all, chosen);
}

export async function requestsIn(turn: Turn): Promise<SentRequest[]> {
  if (run.value?.turn.id === turn.id) return run.value.requests;
  return (await store.requestsOf(projectId.value ?? "").get(turn.id))?.requests ?? [];
}

function turnsOfRun(run: Run | undefined): Turn[] | undefined {
  return run && [...run.others, run.turn];
}

function stillPinned(all: string[]): string[] {
  return all.filter((pin) => !conversation.value?.unpinned?.includes(pin));
}

/** It is over, no model said anything in it, and nothing follows it. */
function isBarren({ id, state, steps }: Turn): boolean {
  const isFollowed = allTurns.value.some(({ parent }) => parent === id);
  return state !== "running" && !isFollowed && !steps.some(({ parts }) => hasBegun(parts));
}

function amend(change: (own: Conversation) => Conversation): void {
  const own = conversation.peek();
  if (own) void save(change(own));
}

async function save(changed: Conversation): Promise<void> {
  const project = projectId.peek();
  if (!project) return;
  showAtOnce(changed);
  await store.saved(store.conversationsOf(project).put(changed.id, changed));
}

function showAtOnce(changed: Conversation): void {
  conversations.value = conversations.peek().map((old) => (old.id === changed.id ? changed : old));
}

function forgetRun(id: string): void {
  runs.value = new Map([...runs.value].filter(([other]) => other !== id));
}
