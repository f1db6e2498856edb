/** The instant-distance graphs against an exact scan, on the index that `corpus` left. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { scenario } from "../support";
import { CORPUS, dowse, QUERIES, WORK } from "../support/corpus";
import { report } from "../support/report";

scenario("recall", async ({ lab }) => {
  const index = join(WORK, "corpus.dowse");
  if (!existsSync(index)) dowse(CORPUS, "export", index);
  const [embedder, probe] = [await lab.worker("dowse"), await lab.worker("probe")];
  await Promise.all([embedder("load", "embedder-relaxed"), probe("load")]);
  const recall = await probe("recall", "/work/corpus.dowse", await embedder("embed", QUERIES));
  report("instant-distance recall@10", `${QUERIES.length} queries`, recall, "", { atLeast: 0.98 });
});
