/** The small interface behind which every provider stands. Parts and endpoints are stored. */

/** A model, and where it is served. This is stored, so it holds no key. */
export interface Endpoint {
  provider: string;
  baseUrl: string;
  model: string;
}

export interface Connection extends Endpoint {
  key: string;
}

export interface Provider {
  name: string;
  /** Where the service usually is; empty if it could be anywhere. */
  baseUrl: string;
  needsKey: boolean;
  /** Fetches the provider's library, and streams one reply with it. */
  stream(request: ModelRequest, connection: Connection, fetch: Fetch): AsyncIterable<Reply>;
  /** The headers that carry a key, for the requests below. */
  headers(key: string): Record<string, string>;
  models: { path: string; read(body: unknown): string[] };
  /** Whether the engine can get vectors from it. */
  embeddings?: true;
}

export type Fetch = typeof globalThis.fetch;

export interface ModelRequest {
  system: string;
  messages: Message[];
  tools: Tool[];
  /** The most tokens that the request may hold. */
  budget: number;
}

export interface Tool {
  name: string;
  description: string;
  input_schema: Record<string, unknown>;
}

export type Message =
  | { role: "user"; text: string }
  | { role: "assistant"; parts: Part[] }
  | { role: "tool"; results: { callId: string; name: string; text: string }[] };

export type Part = Prose | Call;

export interface Prose {
  type: "text" | "reasoning";
  text: string;
  opaque?: Opaque;
}

export interface Call {
  type: "call";
  id: string;
  name: string;
  /** As the model wrote it, which may not be JSON. */
  input: string;
  opaque?: Opaque;
}

/** Signatures and the like, by provider, which must go back to it unchanged. */
export type Opaque = Record<string, Record<string, unknown>>;

/** All that the model has said so far. */
export interface Reply {
  parts: Part[];
  usage?: Usage;
  /** Absent until the provider says that the reply is over. */
  ending?: "complete" | "too-long" | "filtered";
}

export interface Usage {
  input: number;
  output: number;
}
