/** What a question and an edit cost the command on a large project, against ripgrep reading it once. */
import { spawn, spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { COMMAND } from "../../tests/browser/support/command";
import { scenario } from "../support";
import { LargeProject } from "../support/large";
import { megabytes, note, percentile, report, round, sum, time } from "../support/report";

const WORDS = "wake up a sleeping task";
const PATTERN = String.raw`thread_create_\w+\(`;
const RUNS = 5;

type Environment = NodeJS.ProcessEnv;

scenario("scale", async ({ scratch }) => {
  const project = new LargeProject(scratch);
  const env = { ...process.env, DOWSE_HOME: join(scratch, "home") };
  const dowse = (...words: string[]) => [COMMAND, "-C", project.folder, ...words];

  const built = run(dowse("index", "--no-embed", "--json"), env);
  const { lines, source_bytes: source } = JSON.parse(built.output);
  note(`Indexing ${round(lines)} lines`, `${time(built.ms)} of CPU time, ${megabytes(built.bytes)}`);
  const stored = sizeOf(env.DOWSE_HOME);
  report("Stored index, without vectors", megabytes(stored), stored / source, "x", { atMost: 2.5 });

  const ripgrep = median(["rg", PATTERN, project.folder], env).ms;
  note("One pass of ripgrep", time(ripgrep));
  const against = (measure: string, ms: number, atMost?: number) =>
    atMost
      ? report(measure, time(ms), ms / ripgrep, "x", { atMost })
      : note(measure, `${time(ms)}, ${round(ms / ripgrep)}x`);
  const search = dowse("search", "--using", "keyword", WORDS);
  const keyword = median(search, env);
  against("Keyword search, a new process", keyword.ms, 1);
  report("Its memory", "", keyword.bytes / 1e6, " MB", { atMost: 200 });
  against("With the word table", median(dowse("search", "--using", "instant", WORDS), env).ms);
  against("A pattern, a new process", median(dowse("search", `/${PATTERN}/`), env).ms, 0.7);
  against("A search after a new function", median(search, env, () => project.addFunction()).ms, 2);
  const callers = dowse("callers", project.callee);
  against("Callers after a new function", median(callers, env, () => project.addFunction()).ms);

  // A folder without a model keeps the server from embedding meanwhile.
  const server = await serve(dowse("mcp"), { ...env, DOWSE_MODEL: env.DOWSE_HOME });
  const pattern = { name: "search_semantic_codebase", arguments: { query: `/${PATTERN}/` } };
  const calls = { name: "callers", arguments: { target: project.callee } };
  against("Served: a pattern", await server.median(pattern), 0.1);
  const afterSpace = await server.median(calls, () => project.addSpace());
  against("Served: callers after an edit that moves no name", afterSpace, 0.5);
  against("Served: a pattern after a new function", await server.median(pattern, () => project.addFunction()), 0.5);
  against("Served: callers after a new function", await server.median(calls, () => project.addFunction()), 0.5);
  server.stop();
});

/** CPU time and peak memory, by GNU time. */
function run(command: string[], env: Environment) {
  const options = { env, encoding: "utf8", maxBuffer: Infinity } as const;
  const { error, status, stdout, stderr } = spawnSync("time", ["-f", "%U %S %M", ...command], options);
  if (error) throw new Error(`This scenario needs GNU time and ripgrep: ${error.message}`);
  // 1 means that nothing was found.
  if (status !== 0 && status !== 1) throw new Error(`${command.join(" ")} failed: ${stderr}`);
  const [user, system, kibibytes] = stderr.trim().split("\n").at(-1)!.split(" ").map(Number);
  return { output: stdout, ms: (user + system) * 1000, bytes: kibibytes * 1024 };
}

function median(command: string[], env: Environment, before?: () => unknown) {
  const runs = Array.from({ length: RUNS }, () => (before?.(), run(command, env)));
  const of = (figure: "ms" | "bytes") => percentile(runs.map((one) => one[figure]), 50);
  return { ms: of("ms"), bytes: of("bytes") };
}

async function serve([program, ...words]: string[], env: Environment) {
  const server = spawn(program, words, { env, stdio: ["pipe", "pipe", "ignore"] });
  const replies = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const ask = async (method: string, params: object) => {
    const start = performance.now();
    send({ id: 1, method, params });
    const { value } = await replies.next();
    const result = value && JSON.parse(value).result;
    if (!result || result.isError) throw new Error(`The server answered: ${value}`);
    return performance.now() - start;
  };
  const clientInfo = { name: "bench", version: "1" };
  await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  return {
    /** Of the time from a call to its answer. */
    async median(call: object, before?: () => unknown) {
      const times = [];
      while (times.length < RUNS) {
        before?.();
        times.push(await ask("tools/call", call));
      }
      return percentile(times, 50);
    },
    stop: () => server.stdin.end(),
  };
}

function sizeOf(folder: string): number {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return sum(files.map(({ parentPath, name }) => statSync(join(parentPath, name)).size));
}
