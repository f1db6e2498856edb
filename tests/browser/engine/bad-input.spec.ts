import { readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "../support";
import { exportTo, indexedPaths, indexKeywords, SMALL, withoutModel } from "./projects";

test("what cannot be indexed is named, and the open project stays", async ({
  dowse,
  site,
  folder,
  scratch,
}) => {
  withoutModel(site);
  await indexKeywords(dowse, folder("shop", SMALL));
  const exported = readFileSync(await exportTo(dowse, join(scratch, "shop.dowse")));
  const [altered, newer] = [Buffer.from(exported), Buffer.from(exported)];
  altered[altered.length >> 1] ^= 1;
  newer.writeUInt32LE(99, 8);
  const loose = folder("loose", {
    "broken.zip": "PK, but no more",
    "cut.zip": zipSync({ "a.py": Buffer.from("a = 1\n") }).subarray(0, 50),
    "app.tar.gz": "packed",
    "half.dowse": exported.subarray(0, exported.length >> 1),
    "altered.dowse": altered,
    "newer.dowse": newer,
    "notes.dowse": "not an index",
  });
  const binary = new Uint8Array(500).map((_, at) => at % 7);

  for (const [path, message] of [
    [folder("empty", {}), /empty is empty/],
    [folder("photos", { "a.png": binary }), /photos has no text files.*a\.png/],
    [folder("blobs", { "data.py": binary }), /blobs has no text files.*data\.py \(binary/],
    [
      folder("typo", { ...SMALL, ".dowse.json": '{"chunk_mod": "full"}' }),
      /unknown key "chunk_mod"/,
    ],
    [join(loose, "broken.zip"), /not a readable zip archive/i],
    [join(loose, "cut.zip"), /cut short.*download or copy it again/],
    [join(loose, "app.tar.gz"), /Unpack app\.tar\.gz/],
    [join(loose, "half.dowse"), /Nothing was imported.*cut short/],
    [join(loose, "notes.dowse"), /not a Dowse index/],
    [join(loose, "altered.dowse"), /Nothing was imported.*altered/],
    [join(loose, "newer.dowse"), /format 99, from a newer Dowse/],
  ] as const) {
    await dowse.settle(() => dowse.drop(path));
    await dowse.expectProblem(message);
    const names = await dowse.engine(({ project, projects }) =>
      [project.value, ...projects.value].map((one) => one?.name),
    );
    expect(names, path).toEqual(["shop", "shop"]);
  }
  await dowse.expectFirstHit("total_price", "billing/invoice.py");

  await test.step("a lone file is a project", async () => {
    await indexKeywords(dowse, join(scratch, "shop/web/session.ts"));
    expect(await indexedPaths(dowse)).toEqual(["session.ts"]);
  });

  await test.step("an export comes by address, and a page in its place is refused", async () => {
    site.intercept(/shop\.dowse/, (response) => response.end(exported));
    const importUrl = (path: string) =>
      dowse.engine((engine, url) => engine.importUrl(url), site.url + path);
    await importUrl("index.html");
    await dowse.expectProblem(/it is a web page/);
    await importUrl("gone.dowse");
    await dowse.expectProblem(/gone\.dowse.*status 404\. Check the address, or try again\.$/);
    await Promise.all([
      importUrl("shop.dowse"),
      dowse.page.getByRole("button", { name: "Replace that project" }).click(),
    ]);
    expect(await dowse.engine(({ projects }) => projects.value.length)).toBe(2);
    expect(await indexedPaths(dowse)).toEqual(Object.keys(SMALL).sort());
  });
});
