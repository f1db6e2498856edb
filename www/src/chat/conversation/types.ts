/** What is stored of conversations. Every later release must open these records. */
import type { Block, Finding, Span, Topic } from "../../engine";
import type { Cause } from "../providers/failure";
import type { SentRequest } from "../providers/transport";
import type { Endpoint, Part, Usage } from "../providers/types";

export const VERSION = 1;

export interface Conversation {
  version: number;
  id: string;
  title: string;
  /** Milliseconds since 1970. */
  createdAt: number;
  updatedAt: number;
  endpoint: Endpoint;
}

/** A question, and all that was done to answer it. */
export interface Turn {
  version: number;
  id: string;
  askedAt: number;
  /** With secrets masked. */
  question: string;
  pins: string[];
  /** A turn whose tab was closed stays `running`. */
  state: "running" | "done" | "stopped" | "failed";
  search?: Search;
  steps: Step[];
  /** Present if the turn can go back to the model exactly as it happened. */
  replay?: Replay;
  /** What the user should know, such as what was trimmed. */
  notices: string[];
  usage?: Usage;
  failure?: { cause: Cause; message: string; detail: string };
  /** Made when the turn ends, so that they stay true when the code changes. */
  findings?: Finding[];
}

/** What the model was given of the code. */
export interface Given {
  sources: Source[];
  /** Exactly the lines that were quoted. */
  shown: Span[];
}

export type Source = Span & Pick<Block, "name" | "form" | "relation">;

/** Dowse's own search, before the model's first word. */
export interface Search extends Given {
  /** In English, if the question was not. */
  query: string;
  topic: Topic;
}

/** One reply of the model, and the results of the tools that it called. */
export interface Step {
  parts: Part[];
  results: ToolOutcome[];
}

export interface ToolOutcome extends Given {
  callId: string;
  name: string;
  text: string;
  isError: boolean;
}

export interface Replay {
  /** The user's message as it was sent, with the code. */
  prompt: string;
  /** The fingerprint of all that came before it in the request. */
  after: string;
}

export interface SentRequests {
  version: number;
  requests: SentRequest[];
}
