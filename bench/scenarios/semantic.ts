/** One project from drop to semantic-ready, against the usual way: embedding every body. */
import { basename } from "node:path";
import { scenario } from "../support";
import { chunks, PROJECT, sample } from "../support/corpus";
import { bestBudget } from "../support/lab";
import { note, report, round, sum, time } from "../support/report";

/** The peer is timed on this many bodies before the drop and as many after, and scaled by tokens. */
const SAMPLE = 100;

scenario("semantic", async ({ lab, freshTab }) => {
  const all = chunks(PROJECT).filter(({ kind }) => kind !== "file" && kind !== "import");
  const bodies = [...new Set(all.map(({ text }) => text))];
  const timed = sample(bodies, 2 * SAMPLE);
  const counter = await lab.worker("onnxruntime");
  await counter("load");
  const [tokens, timedTokens] = [await counter("countTokens", bodies), await counter("countTokens", timed)];

  const cores = await lab.cores();
  const peers = await Promise.all(Array.from({ length: cores }, () => lab.worker("transformers")));
  const [version] = await Promise.all(peers.map((peer) => peer<string>("load")));
  const [budget] = await Promise.all(peers.map((peer) => bestBudget(peer, timed.slice(0, 12))));
  // The mean over the workers: with a whole project to share out, none would wait for another.
  const timePeer = async (texts: string[]) => {
    const share = (worker: number) => texts.filter((_, at) => at % cores === worker);
    return sum(await Promise.all(peers.map((peer, at) => peer("time", share(at), budget)))) / cores;
  };

  const before = await timePeer(timed.slice(0, SAMPLE));
  const tab = await freshTab();
  await tab.drop(PROJECT);
  const ms = await tab.ready("semantic");
  await tab.idle();
  const peerMs = ((before + (await timePeer(timed.slice(SAMPLE)))) * tokens) / timedTokens;

  const [name, { lines, texts }] = [basename(PROJECT), await tab.status()];
  note(name, `${round(lines)} lines, ${round(texts)} cards: ${await tab.profile()}`);
  const work = `${round(bodies.length)} bodies, ${round(tokens)} tokens, ${cores} workers`;
  note(`transformers.js ${version}`, `${time(peerMs)} for ${work}, batches of ${budget} tokens`);
  report(`Drop to semantic-ready, ${name}`, time(ms), peerMs / ms, "x", { atLeast: 10 });
});
