/** Conversations in a project's records. Each turn is a record, so two tabs lose none. */
import { engine } from "../../engine";
import { type Conversation, type SentRequests, type Turn, VERSION } from "./types";

export function conversationsOf(projectId: string) {
  return engine.records<Conversation>(projectId, "conversations");
}

export function turnsOf(projectId: string, conversationId: string) {
  return engine.records<Turn>(projectId, `turns/${conversationId}`);
}

/** By turn. They are large, and are read only when somebody asks to see them. */
export function requestsOf(projectId: string) {
  return engine.records<SentRequests>(projectId, "requests");
}

export async function listTurns(projectId: string, conversationId: string): Promise<Turn[]> {
  const all = await turnsOf(projectId, conversationId).list();
  return all.filter(isReadable).sort((a, b) => a.askedAt - b.askedAt);
}

export async function deleteTurns(projectId: string, conversationId: string, turns: Turn[]) {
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
