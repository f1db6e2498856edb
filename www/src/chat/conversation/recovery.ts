/** Turns that were left unfinished or unchecked, by a reload, a crash or a switch of project. */
import { checked, needsCheck } from "./check";
import { inSession } from "./in-session";
import * as store from "./store";
import type { Turn } from "./types";
import { pathTo } from "./versions";

/** Of its lock, and of its copy in `sessionStorage`. */
const nameOf = (id: string) => `dowse.turn.${id}`;

/**
 * Holds the turn's lock during `work`, by which other tabs know that it is not abandoned. A page
 * that unloads cannot wait for IndexedDB, so it leaves the `latest` words in `sessionStorage`.
 */
export function whileAnswering<T>(latest: () => Turn, work: () => Promise<T>): Promise<T> {
  const name = nameOf(latest().id);
  const leave = () => inSession((storage) => storage.setItem(name, JSON.stringify(latest())));
  addEventListener("pagehide", leave);
  return navigator.locks.request(name, work).finally(() => {
    removeEventListener("pagehide", leave);
    inSession((storage) => storage.removeItem(name));
  });
}

/** Ends and checks each of these turns that needs it, once no tab is answering it. */
export function recover(project: string, conversation: string, turns: Turn[], signal: AbortSignal) {
  for (const { id } of turns.filter((turn) => turn.state === "running" || needsCheck(turn))) {
    navigator.locks
      .request(nameOf(id), { signal }, () => store.saved(settle(project, conversation, id)))
      // The wait was called off.
      .catch(() => {});
  }
}

async function settle(project: string, conversation: string, id: string): Promise<void> {
  const earlier = pathTo(await store.listTurns(project, conversation), id);
  const stored = earlier.pop();
  if (!stored) return;
  const latest = (stored.state === "running" && leftBehind(id)) || stored;
  const ended: Turn = latest.state === "running" ? { ...latest, state: "interrupted" } : latest;
  const turn = await checked(project, ended, earlier);
  if (turn === stored) return;
  await store.turnsOf(project, conversation).put(id, turn);
  await store.sweepIfDeleted(project, conversation);
  inSession((storage) => storage.removeItem(nameOf(id)));
}

function leftBehind(id: string): Turn | null {
  return inSession((storage) => JSON.parse(storage.getItem(nameOf(id)) ?? "null") as Turn | null);
}
