/** The whole corpus in one tab. */
import { appendFileSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scenario } from "../support";
import { CORPUS, indexedFiles, QUERIES, sample, WORK } from "../support/corpus";
import type { Lab } from "../support/lab";
import { bareParse } from "../support/parse";
import { megabytes, note, percentile, report, round, time } from "../support/report";
import type { Tab } from "../support/tab";

scenario("corpus", async ({ lab, freshTab, scratch }) => {
  const files = indexedFiles(CORPUS).map(({ path }) => path);
  const copy = (name: string, paths: string[]) => {
    for (const path of paths) cpSync(join(CORPUS, path), join(scratch, name, path));
    return join(scratch, name);
  };
  const [whole, tenth] = [copy("whole", files), copy("tenth", sample(files, files.length / 10))];

  const small = await freshTab();
  await small.drop(tenth);
  const smallCost = await cost(small);
  const [parseMs, queryMs] = [await bareParse(lab), await peerQuery(lab)];

  const tab = await freshTab();
  await tab.drop(whole);
  await keywordStage(tab, parseMs);
  await queries(tab, "while indexing", queryMs);
  const workers = await tab.workers();
  const wholeCost = await cost(tab);
  note("The whole corpus", `${round((await tab.status()).texts)} cards: ${await tab.profile()}`);
  await tab.rest();
  await queries(tab, "idle", await peerQuery(lab));
  await budgets(tab);
  const left = `${workers} workers while indexing; then ${await tab.workers()}`;
  note("Once idle", `${left}, and ${megabytes(await tab.memory())}`);

  const growth = wholeCost.lines / smallCost.lines;
  for (const [measure, show] of [["keyword", time], ["semantic", time], ["memory", megabytes]] as const) {
    const [from, to] = [smallCost[measure], wholeCost[measure]];
    const figures = `${show(from)} to ${show(to)} for ${round(growth)} times the lines`;
    report(`Ten times the lines, ${measure}`, figures, (to / from / growth) * 10, "x", { atMost: 12 });
  }

  const stored = await tab.stored();
  const source = (await tab.status()).source_bytes;
  const figures = `${megabytes(stored)} for ${megabytes(source)}`;
  report("Stored index, corpus", figures, stored / source, "x", { atMost: 2 });
  // Minutes have passed, and a shared machine's speed drifts.
  const laterParseMs = await bareParse(lab);
  await reload(tab, laterParseMs);
  await dropChanged(tab, whole, files, laterParseMs);
  await tab.export(join(WORK, "corpus.dowse"));
});

async function cost(tab: Tab) {
  const [keyword, semantic] = [await tab.ready("keyword"), await tab.ready("semantic")];
  await tab.idle();
  return { keyword, semantic, memory: tab.peakMemory, lines: (await tab.status()).lines };
}

async function keywordStage(tab: Tab, parseMs: number) {
  const ms = await tab.ready("keyword");
  const { files, lines } = await tab.status();
  note("Keyword stage", `${round(files)} files, ${round(lines)} lines: ${await tab.profile()}`);
  report("Drop to keyword-ready", time(ms), ms / parseMs, "x", { atMost: 3 });
}

/** onnxruntime-web's 95th percentile for embedding one query. */
async function peerQuery(lab: Lab): Promise<number> {
  const peer = await lab.worker("onnxruntime");
  await peer("load");
  const times = [];
  for (const query of [...QUERIES, ...QUERIES]) times.push(await peer("time", [query], 1));
  const ms = percentile(times.slice(QUERIES.length), 95);
  note("onnxruntime-web embedding a query, 95th percentile", time(ms));
  return ms;
}

async function queries(tab: Tab, when: string, peerMs: number) {
  await tab.dowse.until((engine) => engine.status.value!.embedded > 0);
  const all = [];
  // As for the peer, the first pass only warms up.
  for (const query of [...QUERIES, ...QUERIES]) {
    all.push(await tab.query(query));
    await tab.dowse.page.waitForTimeout(100);
  }
  const [cold, times] = [all.slice(0, QUERIES.length), all.slice(QUERIES.length)];
  note(`The first queries, ${when}`, `${time(cold[0])}, and ${time(percentile(cold, 95))} at the 95th percentile`);
  const [median, high, worst] = [50, 95, 100].map((percent) => percentile(times, percent));
  const figures = `${time(high)} (median ${time(median)}, worst ${time(worst)})`;
  report(`Hybrid query, 95th percentile, ${when}`, figures, high / peerMs, "x", { atMost: 3 });
}

async function budgets(tab: Tab) {
  report("Peak memory, tab and workers", "", tab.peakMemory / 1e6, " MB", { atMost: 1000 });
  const { longestTask } = await tab.log();
  const remark = longestTask ? "" : "none reached 50 ms";
  report("Longest main-thread task", remark, longestTask, " ms", { atMost: 100 });
}

async function reload(tab: Tab, parseMs: number) {
  const ms = await tab.reload("parse header");
  report("Reload to first result", time(ms), ms / parseMs, "x", { atMost: 1 / 3 });
}

async function dropChanged(tab: Tab, folder: string, files: string[], parseMs: number) {
  const [path] = sample(files.filter((path) => path.endsWith(".py")), 1);
  if (!path) throw new Error("The corpus needs a Python file to change.");
  const file = join(folder, path);
  const newline = readFileSync(file, "utf8").includes("\r\n") ? "\r\n" : "\n";
  appendFileSync(file, ["", "def added_for_the_benchmark():", "    return 1", ""].join(newline));
  await tab.drop(folder);
  const ms = await tab.idle();
  const { stages } = await tab.log();
  const count = (stage: string) => {
    const { done = 0, total } = stages.find(({ progress }) => progress?.stage === stage)?.progress ?? {};
    return (total ?? 0) - done;
  };
  const work = `files read: ${count("parsing")}, cards embedded: ${count("embedding")}`;
  const figures = `${time(ms)} (${work}; ${await tab.profile()})`;
  report("Dropping it again with one file changed", figures, ms / parseMs, "x", { atMost: 1 / 3 });
}
