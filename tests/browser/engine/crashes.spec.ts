import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Dowse, expect, test } from "../support";
import { contents, generated, patchWorker } from "./projects";

const KILLS = 20;
const MODULES = 12;
const STAGES = ["listing", "parsing", "linking", "embedding"];

/** Park and Miller's generator. */
function seeded(seed: number): () => number {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** Notes when each stage begins, and when work ends. */
function watchStages(dowse: Dowse) {
  return dowse.engine(({ progress }) => {
    const times: Record<string, number> = {};
    Reflect.set(globalThis, "times", times);
    progress.subscribe((now) => {
      if (now || times.listing) times[now?.stage ?? "end"] ??= performance.now();
    });
  });
}

test("killed at any point, the index reopens consistent and ends as if never killed", async ({
  site,
  profile,
  folder,
}) => {
  test.setTimeout(600_000);
  // A fast clock stores after nearly every batch, so that kills fall within transactions too.
  patchWorker(site, "engine", () => {
    const now = performance.now.bind(performance);
    performance.now = () => now() * 200;
  });
  const write = (version: 1 | 2) => {
    rmSync(folder("shop", {}), { recursive: true });
    return folder("shop", generated(MODULES, version));
  };
  const forget = (dowse: Dowse) =>
    dowse.engine((engine) => engine.remove(engine.project.value!.id));

  let dowse = await (await profile.tab(site.url)).visit();
  const expected = [];
  let times: Record<string, number> = {};
  for (const version of [1, 2] as const) {
    await watchStages(dowse);
    await dowse.index(write(version));
    expected[version] = await contents(dowse);
    if (version === 1) times = await dowse.page.evaluate("times");
    await forget(dowse);
  }
  expect(expected[1].ranks[0].length).toBeGreaterThan(0);
  expect(expected[2]).not.toEqual(expected[1]);

  const random = seeded(20_261_225);
  const found = new Set<string>();
  for (let trial = 0; trial < KILLS; trial++) {
    // A first build, then a refresh of it, in turn.
    const version = trial % 2 === 0 ? 1 : 2;
    const place = Math.floor(random() * STAGES.length);
    const stage = STAGES[place];
    const delay = random() * (times[STAGES[place + 1] ?? "end"] - times[stage]);

    await test.step(`version ${version}, ${Math.round(delay)} ms into ${stage}`, async () => {
      // With the folder kept under observation, the page would see the edits before the drop.
      await dowse.engine((engine) => engine.open(null));
      const path = write(version);
      const kill = await profile.killSwitch();
      await watchStages(dowse);
      await dowse.drop(path);
      await dowse.page.waitForFunction((stage) => Reflect.get(globalThis, "times")[stage], stage, {
        polling: 5,
      });
      await sleep(delay);
      await kill();

      rmSync(path, { recursive: true });
      dowse = await (await profile.tab(site.url)).visit();
      const { ready, status, files } = await dowse.engine(async (engine) => ({
        ready: engine.ready.value,
        status: engine.status.value,
        files: await engine.query.files(),
      }));
      found.add(ready);
      expect(status?.damage ?? []).toEqual([]);
      expect(ready === "semantic").toBe(!!status?.texts && status.embedded === status.texts);

      if (ready !== "none") {
        await dowse.ready("semantic");
        const isOld = version === 2 && !files.some(({ path }) => path.startsWith("moved/"));
        expect(await contents(dowse)).toEqual(expected[isOld ? 1 : version]);
        if (!isOld) return;
      } else {
        expect(version).toBe(1);
        if (status)
          await dowse.until(({ paused, ready }) => paused.value || ready.value === "semantic");
      }
      await dowse.index(write(version));
      expect(await contents(dowse)).toEqual(expected[version]);
    });
    expect(await dowse.engine(({ projects }) => projects.value.length)).toBe(1);
    if (version === 2) await forget(dowse);
  }
  expect([...found]).toEqual(expect.arrayContaining(["none", "keyword"]));
});
