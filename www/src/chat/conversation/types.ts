/** What is stored of conversations. Every later release must open these records. */
import type { Block, Finding, Span } from "../../engine";
import type { Cause } from "../providers/failure";
import type { SentRequest } from "../providers/transport";
import type { Endpoint, Part, Usage } from "../providers/types";

/** Version 1 had one line of turns, without `parent`. */
export const VERSION = 2;

export interface Conversation {
  version: number;
  id: string;
  title: string;
  /** Milliseconds since 1970. */
  createdAt: number;
  updatedAt: number;
  endpoint: Endpoint;
  /** The turn through which the shown versions lead. */
  chosen?: string;
  /** Pins of the last turn that the user has removed since. */
  unpinned?: string[];
}

/** A question, and all that was done to answer it. */
export interface Turn {
  version: number;
  id: string;
  /** The turn that it follows, or null for a first question. */
  parent: string | null;
  askedAt: number;
  /** With secrets masked. */
  question: string;
  /** The chips that it was asked with. */
  pins: string[];
  endpoint?: Endpoint;
  /** `interrupted` is by a reload, a crash or a switch of project. */
  state: "running" | "done" | "stopped" | "interrupted" | "failed";
  search?: Search;
  steps: Step[];
  /** What the user should know, such as what was trimmed. */
  notices: string[];
  /** Why the provider ended the answer before it was whole. */
  cut?: string;
  /** As the provider counted, over all requests. */
  usage?: Usage;
  estimate?: Estimate;
  failure?: { cause: Cause; message: string; detail: string };
  /** Made when the turn ends, so that they stay true when the code changes. */
  findings?: Finding[];
}

export type StoredTurn = Omit<Turn, "parent"> & Partial<Pick<Turn, "parent">>;

/** Dowse's own count of the tokens in a turn's last request. */
export interface Estimate {
  budget: number;
  /** With the definitions of the tools. */
  instructions: number;
  history: number;
  /** With the question. */
  code: number;
  /** The model's calls, and their results. */
  tools: number;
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
  /** What the question pinned with `@`. */
  mentions?: string[];
  bestHit?: Source;
  /** What the model was told beside the code, such as what was left out. */
  remarks?: string[];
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

export interface SentRequests {
  version: number;
  requests: SentRequest[];
}
