/** Starts an Ollama of this suite's own, on a free loopback port, and gives it the models. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, openSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { CHAT_MODEL, download, EMBEDDING_MODEL, TOOL_MODEL } from "./models";

export default async function start(): Promise<() => Promise<void>> {
  const home = process.env.DOWSE_OLLAMA_HOME ?? join(tmpdir(), "dowse-ollama");
  mkdirSync(home, { recursive: true });
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = {
    ...process.env,
    HOME: home,
    OLLAMA_HOST: url,
    OLLAMA_MODELS: join(home, "models"),
    OLLAMA_NO_CLOUD: "1",
    OLLAMA_ORIGINS: "http://allowed.localhost:*",
  };
  const log = openSync(join(home, "server.log"), "w");
  const server = spawn("ollama", ["serve"], { env, stdio: ["ignore", log, log] });
  await once(server, "spawn");
  const exited = once(server, "exit");
  const stop = async () => void (server.kill() && (await exited));

  try {
    const isUp = () =>
      fetch(url).then(
        ({ ok }) => ok,
        () => false,
      );
    await expect.poll(isUp, { timeout: 60_000 }).toBe(true);
    for (const model of [CHAT_MODEL, TOOL_MODEL, EMBEDDING_MODEL]) {
      const cwd = join(home, "sources", model.name);
      await download(model, cwd);
      const quantize = model.quantize ? ["--quantize", model.quantize] : [];
      await promisify(execFile)("ollama", ["create", model.name, ...quantize], { cwd, env });
    }
  } catch (error) {
    await stop();
    throw error;
  }
  process.env.DOWSE_OLLAMA_URL = url;
  return stop;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
