import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, ROOT, test } from "../support";
import { jsonLines } from "../support/command";
import { askProvider } from "./chat";
import { exportTo } from "./projects";

test.use({ wholeSite: true });

interface Results {
  hits: { path: string; start_line: number }[];
}

const places = ({ hits }: Results) => hits.map((hit) => `${hit.path}:${hit.start_line}`);

test("a real project is dropped, searched, reopened offline and asked about", async ({
  site,
  profile,
  provider,
  scratch,
}) => {
  const project = join(scratch, "intake");
  cpSync(join(ROOT, "crate/intake/src"), join(project, "src"), { recursive: true });
  let dowse = await (await profile.tab(site.url)).visit();

  await test.step("keywords work before the model has arrived", async () => {
    const release = site.hold(/downloads\/model/);
    await dowse.drop(project);
    await dowse.ready("keyword");
    await dowse.expectFirstHit("parse_settings", "src/settings.rs");
    await expect(dowse.page.getByRole("progressbar")).toBeVisible();
    await expect(dowse.page.getByTestId("index-status")).toHaveAttribute("data-ready", "keyword");
    release();
    await dowse.ready("semantic");
  });

  await test.step("the command has the same top hits, also from the page's export", async () => {
    const exported = await exportTo(dowse, join(scratch, "intake.dowse"));
    for (const query of ["detect the text encoding", "skip ignored folders", "Walker"]) {
      const inPage = await dowse.engine(
        (engine, query) => engine.query.search({ query, top: 3 }),
        query,
      );
      expect(inPage.hits).toHaveLength(3);
      for (const origin of [
        ["-C", project],
        ["--index", exported],
      ]) {
        const words = [...origin, "search", query, "--top", "3"];
        const [inCommand] = await jsonLines<Results>(join(scratch, "home"), ...words);
        expect(places(inCommand)).toEqual(places(inPage));
      }
    }
  });

  await test.step("without server and folder, a new query is answered by meaning", async () => {
    await dowse.until(
      (engine) => engine.progress.value === null && navigator.serviceWorker.controller,
    );
    const before = await dowse.engine(({ project }) => project.value!.refreshedAt);
    await profile.close();
    await site.stop();
    rmSync(project, { recursive: true });

    dowse = await (await profile.tab(site.url)).visit();
    expect(await dowse.engine(({ ready }) => ready.value)).toBe("semantic");
    // No word of this is in the project.
    const query = "winrar decompression";
    const search = (using: "keyword" | "vector") =>
      dowse.engine((engine, request) => engine.query.search(request), { query, using });
    expect((await search("keyword")).hits).toEqual([]);
    // The list of endings that are skipped has those of archives too.
    const nearest = (await search("vector")).hits.slice(0, 3);
    expect(nearest.map(({ path }) => path)).toContain("src/archive.rs");
    await dowse.expectFirstHit("unpack a compressed download", "src/archive.rs");
    expect(await dowse.engine(({ project }) => project.value!.refreshedAt)).toBe(before);
    expect(await dowse.problems()).toEqual([]);
  });

  await test.step("a question gets a streamed answer from the code", async () => {
    const answer = dowse.page.getByTestId("answer");
    // The stream stays open, so what shows was streamed.
    provider.otherwise = () => ({ text: "It accepts comments and trailing commas.", stop: "wait" });
    await askProvider(dowse, provider, "What does parse_settings accept?");
    await expect(answer).toContainText("comments and trailing commas");
    await dowse.page.getByText("Searched the code").click();
    await expect(dowse.page.getByTestId("step").getByRole("link").first()).toContainText(
      "settings.rs",
    );
    const { text, headers } = provider.requests.at(-1)!;
    expect(text).toContain("pub fn parse_settings");
    expect(headers.authorization).toBe(`Bearer ${provider.key}`);
  });
});
