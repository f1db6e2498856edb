import { once } from "node:events";
import { createReadStream, existsSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, normalize } from "node:path";

export const ROOT = join(import.meta.dirname, "../../..");
export const DIST = join(ROOT, "www/dist");

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".webmanifest": "application/manifest+json",
};

/** Answers in the server's place. `file` is what the server would have sent. */
export type Interceptor = (response: ServerResponse, file: string) => void;

/** A static host for the production build, on loopback. */
export class Site {
  /** The folder that is served. Change it to deploy another version. */
  root: string;
  /** Every path that was asked for. */
  readonly requests: string[] = [];
  readonly #interceptors = new Map<RegExp, Interceptor>();
  readonly #server = createServer((request, response) => this.#answer(request, response));
  #port = 0;

  constructor(root = DIST) {
    this.root = root;
  }

  get url(): string {
    return `http://127.0.0.1:${this.#port}/`;
  }

  /** After `stop`, it comes back at the same address. */
  async start(): Promise<this> {
    if (!existsSync(this.root)) throw new Error(`${this.root} is missing: run cargo xtask build`);
    await once(this.#server.listen(this.#port, "127.0.0.1"), "listening");
    this.#port = (this.#server.address() as AddressInfo).port;
    return this;
  }

  /** Closes the open connections too, which takes the page offline. */
  async stop(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  /** Returns the way to stop intercepting. */
  intercept(path: RegExp, interceptor: Interceptor): () => void {
    this.#interceptors.set(path, interceptor);
    return () => this.#interceptors.delete(path);
  }

  /** Keeps matching requests waiting until the returned function is called. */
  hold(path: RegExp): () => void {
    const held: Parameters<Interceptor>[] = [];
    const stop = this.intercept(path, (...request) => held.push(request));
    return () => {
      stop();
      for (const request of held.splice(0)) send(...request);
    };
  }

  #answer(request: IncomingMessage, response: ServerResponse): void {
    const path = new URL(request.url ?? "/", this.url).pathname;
    this.requests.push(path);
    const file = join(this.root, normalize(path.replace(/\/$/, "/index.html")));
    response.setHeader("Content-Type", TYPES[extname(file)] ?? "application/octet-stream");
    const [, interceptor = send] = [...this.#interceptors].find(([key]) => key.test(path)) ?? [];
    interceptor(response, file);
  }
}

function send(response: ServerResponse, file: string): void {
  const stat = statSync(file, { throwIfNoEntry: false });
  if (!stat?.isFile()) return void response.writeHead(404).end();
  createReadStream(file).pipe(response.writeHead(200, { "Content-Length": stat.size }));
}
