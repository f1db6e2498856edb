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
  models: {
    path: string;
    read(body: unknown): ListedModel[];
    /** Where to post a model's name for its context window, if the list does not tell that. */
    describe?: { path: string; window: (body: unknown) => number | undefined };
  };
  /** How long a sound request may bring no byte, if that is longer than usual. */
  patienceSeconds?: number;
  /** How slowly it may read a request, in tokens a second, if it runs on the user's own machine. */
  slowestReading?: number;
  /** Whether the engine can get vectors from it. */
  embeddings?: true;
}

export interface ListedModel {
  name: string;
  /** Its context window, in tokens. */
  window?: number;
}

export type Fetch = typeof globalThis.fetch;

export interface ModelRequest {
  system: string;
  messages: Message[];
  tools: Tool[];
  /** The most tokens that the request may hold. */
  budget: number;
  /** No request will build on it, so it is not worth caching, and nobody reads along. */
  isOneOff?: boolean;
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
  /** How much of `input` came from the provider's cache. Absent if none did, or it does not tell. */
  cached?: number;
}

/** Why nothing comes at present. */
export interface Wait {
  /** Whole sentences, without the time. */
  message: string;
  /** What Dowse does at `until`, which is in milliseconds since 1970. */
  next: "retry" | "give-up";
  until: number;
}
