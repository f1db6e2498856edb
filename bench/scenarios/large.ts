/** A large project in the page, with embedding paused: indexing, a watched edit, a reload and searches. */
import { scenario } from "../support";
import { LargeProject } from "../support/large";
import { megabytes, note, percentile, report, round, time } from "../support/report";

/** Long enough for the page to end its workers. */
const IDLE_MS = 10_000;
const QUERIES = ["wake up a sleeping task", "retransmit after a timeout", "commit the journal", "check a permission"];

scenario("large", async ({ freshTab, scratch }) => {
  const project = new LargeProject(scratch);
  // Playwright's inspector would keep a copy of each download in the tab's memory.
  await (await freshTab()).keepDownloads();
  const tab = await freshTab({ sameProfile: true });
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
  tab.peakMemory = 0;
  await tab.dowse.engine((engine, callee) => engine.query.callers(callee).then(() => {}), project.callee);
  note("That edit to its callers", `${time(performance.now() - edited)}, and ${megabytes(tab.peakMemory)} at most`);
  await rest();
  const { longestTask } = await tab.log();
  report("Longest main-thread task, large", "", longestTask, " ms", { atMost: 100 });

  // Or each reload would first repeat the earlier search.
  await page.getByTestId("search-input").fill("");
  const reloads = [];
  for (let count = 0; count < 3; count++) {
    await rest();
    reloads.push(await tab.reload(QUERIES[0]));
    await page.getByTestId("search-input").fill("");
  }
  report("Reload to first result, large", reloads.map(time).join(", "), percentile(reloads, 50), " ms", { atMost: 2200 });
  await rest();
  const queries = [];
  for (const query of QUERIES) queries.push(await tab.query(query));
  note("Hybrid queries, large", queries.map(time).join(", "));
  await rest();
  report("Memory once idle after those", "", (await tab.memory()) / 1e6, " MB", { atMost: 500 });
});
