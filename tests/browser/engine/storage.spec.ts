import { randomBytes } from "node:crypto";
import { expect, test } from "../support";
import { editBytes, manifestOf, readDatabase, type Row, writeDatabase } from "./database";
import { contents, indexedPaths, indexKeywords, SMALL, withoutModel } from "./projects";

test("a full disk keeps the previous index and the records, and says what to do", async ({
  site,
  profile,
  folder,
}) => {
  withoutModel(site);
  site.intercept(/service-worker\.js/, (response) => response.writeHead(404).end());
  const dowse = await profile.tab(site.url);
  const session = await dowse.page.context().newCDPSession(dowse.page);
  const origin = new URL(site.url).origin;
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1_000_000 });
  await dowse.visit();
  await dowse.page.evaluate(() => Reflect.deleteProperty(globalThis, "FileSystemObserver"));

  await indexKeywords(dowse, folder("shop", SMALL));
  await dowse.engine(({ records, project }) =>
    records(project.value!.id, "notes").put("a", "kept"),
  );
  await dowse.until(({ persistence }) => persistence.value === "refused");
  await dowse.page.getByTestId("open-projects").click();
  await expect(dowse.page.getByRole("dialog")).toContainText("refused persistent storage");
  await dowse.page.keyboard.press("Escape");

  const noise = randomBytes(600_000)
    .toString("hex")
    .replace(/(.{9})(.{9})(.{9})/g, "$1 $2 $3\n");
  await dowse.settle(() => dowse.drop(folder("shop", { "noise.md": noise })));
  await dowse.expectProblem(/no room.*Delete a project/);
  expect(await indexedPaths(dowse)).toEqual(Object.keys(SMALL).sort());

  await dowse.reload();
  await dowse.expectFirstHit("total_price", "billing/invoice.py");
  expect(
    await dowse.engine(({ records, project }) => records(project.value!.id, "notes").list()),
  ).toEqual(["kept"]);

  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await indexKeywords(dowse, folder("shop", {}));
  expect(await indexedPaths(dowse)).toContain("noise.md");
});

test("damage is caught, and rebuilt or reported; a newer format is left alone", async ({
  dowse,
  folder,
}) => {
  const path = folder("shop", SMALL);
  await dowse.index(path);
  const sound = await contents(dowse);
  const dump = await readDatabase(dowse.page);
  const [manifest] = dump.stores.manifests;
  const { sources, vectors, derived } = manifestOf(manifest);
  const derivedBlobs = (wanted: string) =>
    derived.filter(({ kind }) => kind === wanted).map(({ blob }) => blob);
  const flip = (row: Row) => editBytes(row, (bytes) => (bytes[bytes.length >> 1] ^= 1));
  const damage = (names: string[]) =>
    dump.stores.blobs.filter(({ key }) => names.includes(key[1])).map(flip);
  const reopenWith = async (stores: Record<string, Row[]>) => {
    // Without its handle, the page cannot mend anything from the folder by itself.
    await dowse.engine(({ records, project }) =>
      records(project.value!.id, "folder").delete("handle"),
    );
    await writeDatabase(dowse.page, { ...dump, stores });
    await dowse.reload();
    // A block is checked when it is read.
    await dowse.engine(({ query }) => query.search({ query: "the total price", snippets: true }));
  };

  await test.step("vectors and calls are made again", async () => {
    await reopenWith({ blobs: damage([vectors[0].tables[0], ...derivedBlobs("call_graph")]) });
    await dowse.expectProblem(/segment of vectors.*checksum is wrong.*call graph/);
    await dowse.ready("semantic");
    expect(await contents(dowse)).toEqual(sound);
  });

  await test.step("outlines and keywords are made again from the stored text", async () => {
    await reopenWith({
      ...dump.stores,
      blobs: [...dump.stores.blobs, ...damage(derivedBlobs("segment"))],
    });
    await dowse.expectProblem(/keyword index.*checksum is wrong/);
    await dowse.ready("semantic");
    expect(await contents(dowse)).toEqual(sound);
  });

  for (const [what, stores, message] of [
    ["source", { blobs: damage(sources) }, /segment of the source.*checksum is wrong/],
    ["manifest", { manifests: [flip(manifest)] }, /table of contents cannot be read/],
  ] as const) {
    await test.step(`a damaged ${what} is not served, and comes back with the folder`, async () => {
      await reopenWith(structuredClone(stores) as Record<string, Row[]>);
      await dowse.expectProblem(message);
      expect(await indexedPaths(dowse)).toEqual([]);
      await dowse.engine((engine) => engine.dismiss("damaged"));
      await dowse.index(path);
      expect(await contents(dowse)).toEqual(sound);
      expect((await readDatabase(dowse.page)).stores.blobs).toHaveLength(dump.stores.blobs.length);
    });
  }

  await test.step("a newer format", async () => {
    await reopenWith({ manifests: [editBytes(manifest, (bytes) => bytes.writeUInt32LE(99, 8))] });
    await dowse.expectProblem(/format 99, from a newer Dowse/);
    const before = await readDatabase(dowse.page);
    await dowse.settle(() => dowse.drop(path));
    const after = await readDatabase(dowse.page);
    for (const [name, rows] of Object.entries(before.stores)) {
      expect(after.stores[name]).toEqual(expect.arrayContaining(rows));
    }
  });
});
