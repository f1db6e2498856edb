/** A generated project of very many small files, each of which imports and calls another. */
import { scenario } from "../support";
import { megabytes, note, report, round, time } from "../support/report";

const COUNT = 30_000;
/** How long the page is watched while both searches and embedding go on. */
const WATCHED_MS = 5000;

scenario("files", async ({ freshTab, folder }) => {
  const module = (at: number) => `package_${at % 300}/module_${at}`;
  const source = (at: number, next = (at + 1) % COUNT) =>
    `from ${module(next).replace("/", ".")} import step_${next}\n\n\n` +
    `def step_${at}(value):\n    return step_${next}(value)\n`;
  const files = Array.from({ length: COUNT }, (_, at) => [`${module(at)}.py`, source(at)]);

  const tab = await freshTab();
  await tab.drop(folder("many", Object.fromEntries(files)));
  const ms = await tab.ready("keyword");
  await tab.dowse.expectFirstHit("step_12345", `${module(12_345)}.py`);
  await tab.dowse.until((engine) => engine.status.value!.embedded > 0);
  await tab.dowse.expectFirstHit("step_23456", `${module(23_456)}.py`);
  await tab.dowse.page.waitForTimeout(WATCHED_MS);
  const figures = `keyword-ready in ${time(ms)} (${await tab.profile()}), ${megabytes(tab.peakMemory)}`;
  note(`${round((await tab.status()).files)} files`, figures);
  const { longestTask } = await tab.log();
  report("Longest main-thread task, many files", "", longestTask, " ms", { atMost: 100 });
});
