/** Conversations in a project's records. Each turn is a record, so two tabs lose none. */
import { batch, signal } from "@preact/signals";
import { engine } from "../../engine";
import { messageOf } from "../../ui";
import { type Conversation, type SentRequests, type StoredTurn, type Turn, VERSION } from "./types";
import { linked } from "./versions";

export const storageProblem = signal<string | null>(null);

export function conversationsOf(projectId: string) {
  return engine.records<Conversation>(projectId, "conversations");
}

export function turnsOf(projectId: string, conversationId: string) {
  return engine.records<StoredTurn>(projectId, `turns/${conversationId}`);
}

/** By turn. They are large, and are read only when somebody asks to see them. */
export function requestsOf(projectId: string) {
  return engine.records<SentRequests>(projectId, "requests");
}

export async function listTurns(projectId: string, conversationId: string): Promise<Turn[]> {
  const all = await turnsOf(projectId, conversationId).list();
  return linked(all.filter(isReadable));
}

export async function deleteTurns(projectId: string, conversationId: string, turns: StoredTurn[]) {
  for (const { id } of turns) {
    await requestsOf(projectId).delete(id);
    await turnsOf(projectId, conversationId).delete(id);
  }
}

export async function deleteConversation(projectId: string, id: string): Promise<void> {
  await deleteTurns(projectId, id, await turnsOf(projectId, id).list());
  await conversationsOf(projectId).delete(id);
}

/** Another tab may delete a conversation while this one still writes an answer into it. */
export async function sweepIfDeleted(projectId: string, id: string): Promise<void> {
  if (!(await conversationsOf(projectId).get(id))) await deleteConversation(projectId, id);
}

/** Records of a newer release are left alone. */
export function isReadable(record: { version: number }): boolean {
  return record.version <= VERSION;
}

export async function saved(writing: Promise<void>): Promise<boolean> {
  try {
    await writing;
    return true;
  } catch (error) {
    storageProblem.value = `The conversation could not be saved. ${messageOf(error)}`;
    return false;
  }
}

/** Shows what `read` gives, now and after every change. Returns the way to stop. */
export function follow<T>(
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
