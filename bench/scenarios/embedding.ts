/** The same cards through both of Dowse's builds and onnxruntime-web, each on one core. */
import { scenario } from "../support";
import { chunks, PROJECT, sample } from "../support/corpus";
import { bestBudget } from "../support/lab";
import { megabytes, note, report, round, sum, time } from "../support/report";

const ROUNDS = 5;
const CARDS_IN_ROUND = 96;
/** A shared machine's speed changes from second to second. */
const PASSES = 4;

scenario("embedding", async ({ lab }) => {
  const all = new Set(chunks(PROJECT).map(({ card }) => card));
  const cards = sample([...all].filter(Boolean), ROUNDS * CARDS_IN_ROUND);
  const pilot = cards.slice(0, CARDS_IN_ROUND / 2);

  const builds = [];
  for (const [name, target] of [["relaxed", 3], ["plain", 1.3]] as const) {
    const call = await lab.worker("dowse");
    const loaded = await call<{ ms: number; kernel: string; bytes: number }>("load", `embedder-${name}`);
    note(`Loading the model, ${name} SIMD`, `${time(loaded.ms)}, ${megabytes(loaded.bytes)}`);
    // As much warming up as the peer gets from its trials.
    for (let trial = 0; trial < 5; trial++) await call("time", pilot);
    builds.push({ name, target, call, kernel: loaded.kernel, times: [] as number[] });
  }
  const peer = await lab.worker("onnxruntime");
  const version = await peer<string>("load");
  const budget = await bestBudget(peer, pilot);

  // Each of the peer's rounds has cards of like length, as if it had sorted a whole project.
  const lengths = new Map<string, number>();
  for (const card of cards) lengths.set(card, await peer("countTokens", [card]));
  const sorted = cards.toSorted((a, b) => lengths.get(a)! - lengths.get(b)!);
  const peerTimes = [];
  for (let turn = 0; turn < PASSES * ROUNDS; turn++) {
    const part = sorted.slice((turn % ROUNDS) * CARDS_IN_ROUND).slice(0, CARDS_IN_ROUND);
    peerTimes.push(await peer("time", part, budget));
    for (const { call, times } of builds) times.push(await call("time", part));
  }

  const tokens = sum([...lengths.values()]);
  const rate = (times: number[]) => `${round(((PASSES * tokens) / sum(times)) * 1000)} tokens/s`;
  note("Cards", `${cards.length}, of ${round(tokens / cards.length)} tokens on average`);
  note(`onnxruntime-web ${version}`, `${rate(peerTimes)}, in batches of ${budget} tokens`);
  for (const { name, target, kernel, times } of builds) {
    const ratio = sum(peerTimes) / sum(times);
    report(`Embedding, ${name} SIMD`, `${rate(times)} (${kernel})`, ratio, "x", { atLeast: target });
  }
});
