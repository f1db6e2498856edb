/** A large project in the page, with embedding paused: indexing, a watched edit and a reload. */
import { scenario } from "../support";
import { LargeProject } from "../support/large";
import { megabytes, note, report, round, time } from "../support/report";

/** Long enough for the page to end its workers. */
const IDLE_MS = 10_000;

scenario("large", async ({ freshTab, scratch }) => {
  const project = new LargeProject(scratch);
  const tab = await freshTab();
  const { page } = tab.dowse;
  const rest = async () => {
    await page.waitForTimeout(IDLE_MS);
    await tab.rest();
    await page.waitForTimeout(IDLE_MS);
  };

  await tab.drop(project.folder);
  const ms = await tab.ready("keyword");
  const { lines, source_bytes: source } = await tab.status();
  note(`Drop to keyword-ready, ${round(lines)} lines`, `${time(ms)}: ${await tab.profile()}`);
  // Segments are merged before the first text is embedded.
  while ((await tab.status()).embedded === 0) await page.waitForTimeout(1000);
  await tab.dowse.engine((engine) => engine.cancel());
  report("Peak memory while indexing, large", "", tab.peakMemory / 1e6, " MB", { atMost: 1000 });
  await rest();
  report("Memory once idle, large", "", (await tab.memory()) / 1e6, " MB", { atMost: 500 });
  const stored = await tab.stored();
  report("Stored index without vectors, large", megabytes(stored), stored / source, "x", { atMost: 2.5 });

  await page.getByTestId("search-input").fill('"added_for_the_benchmark_1"');
  await page.waitForTimeout(5000);
  const edited = performance.now();
  project.addFunction();
  await page.getByTestId("hit").first().waitFor();
  note("A watched edit to its hit, large", time(performance.now() - edited));
  await rest();
  const { longestTask } = await tab.log();
  report("Longest main-thread task, large", "", longestTask, " ms", { atMost: 100 });

  note("Reload to first result, large", time(await tab.reload("wake up a sleeping task")));
  await rest();
  note("Memory once idle after that", megabytes(await tab.memory()));
});
