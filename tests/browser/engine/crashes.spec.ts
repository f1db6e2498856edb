/** The engine's simulation crashes it everywhere. This shows that IndexedDB keeps its side. */
import { rmSync } from "node:fs";
import { expect, test } from "../support";
import { contents, generated, patchWorker } from "./projects";

test("a browser that is killed while it embeds ends with the same index", async ({
  site,
  profile,
  folder,
}) => {
  // A fast clock stores after nearly every batch, so that the kill may fall within a transaction.
  patchWorker(site, "engine", () => {
    const now = performance.now.bind(performance);
    performance.now = () => now() * 200;
  });
  let dowse = await (await profile.tab(site.url)).visit();
  const kill = await profile.killSwitch();
  const path = folder("shop", generated(24));
  await dowse.drop(path);
  await dowse.until(({ status }) => status.value!.embedded > 0);
  await kill();

  rmSync(path, { recursive: true });
  dowse = await (await profile.tab(site.url)).visit();
  await dowse.ready("semantic");
  expect(await dowse.problems()).toEqual([]);
  const resumed = await contents(dowse);
  await dowse.engine((engine) => engine.remove(engine.project.value!.id));
  await dowse.index(folder("shop", generated(24)));
  expect(resumed).toEqual(await contents(dowse));
});
