import { Dowse, expect, test } from "../support";
import { generated, indexedPaths, indexKeywords, SMALL, withoutModel } from "./projects";

test("one tab writes, the other follows and takes over", async ({
  dowse: first,
  site,
  context,
  folder,
}) => {
  const release = site.hold(/downloads\/model/);
  await first.drop(folder("shop", SMALL));
  await first.ready("keyword");

  const second = await new Dowse(await context.newPage(), site.url).visit();
  await second.until(({ readOnly }) => readOnly.value);
  await second.expectFirstHit("total_price", "billing/invoice.py");
  const { held } = await second.page.evaluate(() => navigator.locks.query());
  expect(held!.filter(({ name }) => name!.startsWith("dowse-project"))).toHaveLength(1);

  await test.step("the follower sees the writer's refresh", async () => {
    await first.drop(folder("shop", { "refund.py": "def give_refund():\n    pass\n" }));
    await second.expectFirstHit("give_refund", "refund.py");
  });

  await test.step("the writer gives way to what the user asks in the other tab", async () => {
    await second.engine((engine) => engine.configure({ mode: "full" }));
    await first.until(({ readOnly, status }) => readOnly.value && status.value!.mode === "full");
  });

  await second.page.close();
  release();
  await first.ready("semantic");
  expect(await first.engine(({ readOnly }) => readOnly.value)).toBe(false);
  expect(await first.problems()).toEqual([]);
});

test("a project that one tab deletes is gone in the other, with its records", async ({
  dowse: first,
  site,
  context,
  folder,
}) => {
  withoutModel(site);
  await indexKeywords(first, folder("other", generated(2)));
  await indexKeywords(first, folder("shop", SMALL));
  const id = await first.engine(({ project }) => project.value!.id);
  await first.engine(({ records }, id) => records(id, "notes").put("a", 1), id);

  const second = await new Dowse(await context.newPage(), site.url).visit();
  await second.engine((engine, id) => engine.remove(id), id);
  await first.until(({ project, projects }) => !project.value && projects.value.length === 1);
  expect(await first.engine(({ records }, id) => records(id, "notes").list(), id)).toEqual([]);
  await first.reload();
  expect(await indexedPaths(first)).toHaveLength(2);
});

test("an old tab does not hold up an upgrade of the database, and leaves that alone", async ({
  dowse,
  site,
  folder,
}) => {
  withoutModel(site);
  await indexKeywords(dowse, folder("shop", SMALL));
  const upgrade = () =>
    dowse.page.evaluate(
      () =>
        new Promise((resolve) => {
          const request = indexedDB.open("dowse", 1000);
          request.onsuccess = () => {
            const count = request.result.transaction("blobs").objectStore("blobs").count();
            count.onsuccess = () => resolve(count.result);
          };
        }),
    );
  const blobs = await upgrade();
  expect(blobs).toBeGreaterThan(0);

  await dowse.drop(folder("other", SMALL));
  await dowse.expectProblem(/upgraded by a newer Dowse/);
  await dowse.reload();
  await dowse.expectProblem(/newer Dowse has upgraded.*untouched/);
  expect(await upgrade()).toBe(blobs);
});
