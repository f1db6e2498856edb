/**
 * A local server that stands in for every chat provider. It speaks each one's wire protocol,
 * refuses what the real service refuses, and says what the test has queued.
 */
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { anthropic } from "./anthropic";
import { deepSeek, openAiCompatible, openRouter } from "./chat-completions";
import { gemini } from "./gemini";
import { ollama, shown } from "./ollama";
import { openAi } from "./openai";
import type { Json, Protocol, Speech } from "./protocol";

export { CACHED, type Json, USAGE } from "./protocol";

const PROTOCOLS = {
  ollama,
  deepseek: deepSeek,
  openai: openAi,
  anthropic,
  gemini,
  openrouter: openRouter,
  "openai-compatible": openAiCompatible,
} satisfies Record<string, Protocol>;

export type ProviderId = keyof typeof PROTOCOLS;
export const PROVIDER_IDS = Object.keys(PROTOCOLS) as ProviderId[];

/** Of these, a request for embeddings heeds `status`, `error`, `headers` and `stop: "wait"`. */
export interface Reply extends Speech {
  /** Answers with this HTTP status and `error`, instead of a stream. */
  status?: number;
  /** Without a `status`, this follows the speech inside the stream. */
  error?: string;
  headers?: Record<string, string>;
  /**
   * Leaves out the stream's ending, and then resets the connection, closes it or waits. `hang`
   * sends not even the headers.
   */
  stop?: "reset" | "close" | "wait" | "hang";
  byteByByte?: boolean;
  /** Sent in place of the protocol's own frames, or of its error. */
  raw?: string;
}

export interface Heard {
  path: string;
  headers: IncomingMessage["headers"];
  /** The body as it arrived. */
  text: string;
  body: Json;
}

export type StandIn = Awaited<ReturnType<typeof startStandIn>>;

export async function startStandIn() {
  const queue: Reply[] = [];
  const waiting: ServerResponse[] = [];
  const server = createServer((request, response) => {
    answer(request, response).catch((error) => response.destroy(error));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;

  const standIn = {
    key: "stand-in-key-3f9a1c",
    /** DeepSeek's library replays reasoning only to models with a name of this kind. */
    model: "deepseek-v4-stand-in",
    /** Other models that the server has. */
    moreModels: [] as string[],
    /** The models' context window, for the providers that tell it. */
    window: undefined as number | undefined,
    allowsCors: true,
    /** Which errors come without CORS headers. */
    hidesErrors: "none" as "none" | "of-chat" | "all",
    /** Whether the list of models needs no key, as OpenRouter's. */
    listsToAnyone: false,
    dimensions: 64,
    /** The chat requests so far. */
    requests: [] as Heard[],
    embeddingRequests: [] as Heard[],
    /** What is said when nothing is queued. */
    otherwise: (() => ({ text: "OK" })) as (heard: Heard) => Reply,
    url: (provider: ProviderId) =>
      `http://127.0.0.1:${port}/${provider}${PROTOCOLS[provider].base}`,
    reply: (...replies: Reply[]) => void queue.push(...replies),
    /** Adds to the streams that wait. */
    write: (text: string) => waiting.forEach((response) => response.write(text)),
    async close() {
      if (!server.listening) return;
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const { pathname } = new URL(request.url ?? "", "http://stand-in");
    const provider = pathname.split("/")[1] as ProviderId;
    const protocol: Protocol | undefined = PROTOCOLS[provider];
    if (standIn.allowsCors) allowCors(request, response, protocol);
    if (request.method === "OPTIONS") return void response.writeHead(204).end();
    if (!protocol) return void response.writeHead(404).end("404 page not found");

    const path = pathname.slice(`/${provider}${protocol.base}`.length);
    const isList = path === protocol.modelsPath;
    const models = [standIn.model, ...standIn.moreModels];
    const list = () => sendJson(response, 200, protocol.models(models, standIn.window));
    const fail = (status: number, message: string, raw?: string) => {
      const isHidden =
        standIn.hidesErrors === "all" || (standIn.hidesErrors === "of-chat" && !isList);
      if (isHidden) response.removeHeader("access-control-allow-origin");
      sendJson(response, status, raw ? JSON.parse(raw) : protocol.error(status, message));
    };
    if (isList && standIn.listsToAnyone) return list();
    const key = protocol.keyIn(request.headers);
    if (key !== standIn.key && (key || provider !== "ollama")) {
      if (provider === "gemini") return fail(400, "API key not valid. Pass a valid API key.");
      return fail(401, `Incorrect API key provided: ${key}`);
    }
    if (isList) return list();
    if (path === "/api/show") return sendJson(response, 200, shown(standIn.window));

    const embeds = path === "/embeddings" || path === "/api/embed";
    if (!embeds && !protocol.chatPath.test(path)) return fail(404, "Not found");
    const text = await readText(request);
    const heard = { path, headers: request.headers, text, body: JSON.parse(text) };
    if (heard.body.messages?.length === 0) return fail(400, "`messages` must not be empty.");
    (embeds ? standIn.embeddingRequests : standIn.requests).push(heard);
    const model = protocol.modelIn(heard.body, path);
    if (!models.includes(model)) return fail(404, `model '${model}' not found`);

    const objection = !embeds && protocol.objection(heard.body, request.headers);
    if (objection) return fail(400, objection);
    const reply = queue.shift() ?? standIn.otherwise(heard);
    response.setHeader("content-type", protocol.contentType);
    response.setHeaders(new Map(Object.entries(reply.headers ?? {})));
    if (reply.status) return fail(reply.status, reply.error ?? "Refused.", reply.raw);
    if (reply.stop === "hang") return;
    if (reply.stop === "wait") waiting.push(response);
    if (!embeds) return sendStream(response, protocol, reply, heard.body);
    if (reply.stop !== "wait") sendJson(response, 200, embeddings(heard, standIn.dimensions));
  }

  return standIn;
}

function allowCors(request: IncomingMessage, response: ServerResponse, protocol?: Protocol) {
  const asked = request.headers["access-control-request-headers"] ?? "";
  response.setHeader("access-control-allow-origin", "*");
  response.setHeader("access-control-allow-headers", protocol?.allowedHeaders?.join() ?? asked);
  response.setHeader("access-control-allow-methods", "GET, POST, OPTIONS");
  response.setHeader("access-control-expose-headers", "retry-after");
  response.setHeader("access-control-max-age", "0");
}

function sendJson(response: ServerResponse, status: number, body: Json): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

async function sendStream(response: ServerResponse, protocol: Protocol, reply: Reply, body: Json) {
  const { content, ending } = protocol.stream(reply, body);
  const last = reply.error ? [protocol.errorFrame(reply.error)] : reply.stop ? [] : ending;
  const frames = reply.raw === undefined ? [...content, ...last] : [reply.raw];
  const packets = reply.byteByByte
    ? [...Buffer.from(frames.join(""))].map((byte) => Buffer.of(byte))
    : frames;
  response.flushHeaders();
  for (const packet of packets) {
    await new Promise((written) => response.write(packet, written));
    await nextTurn();
  }
  if (reply.stop === "reset") response.socket?.end();
  else if (reply.stop !== "wait") response.end();
}

/** Each word adds to one dimension, so texts that share words have similar vectors. */
function embeddings({ path, body }: Heard, dimensions: number): Json {
  const vectors = body.input.map((text: string) => {
    const vector = new Array<number>(dimensions).fill(0.01);
    for (const word of text.toLowerCase().match(/[a-z]+/g) ?? []) {
      const hash = [...word].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) >>> 0, 7);
      vector[hash % dimensions] += 1;
    }
    return vector;
  });
  if (path === "/api/embed") return { model: body.model, embeddings: vectors };
  return { data: vectors.map((embedding: number[], index: number) => ({ index, embedding })) };
}
