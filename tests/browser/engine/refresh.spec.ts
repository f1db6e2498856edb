import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Dowse, expect, test } from "../support";
import { generated, indexedPaths, indexKeywords, SMALL, withoutModel } from "./projects";

/** The totals that the stages of the work from now on announce. */
async function watchTotals(dowse: Dowse): Promise<() => Promise<Record<string, number>>> {
  await dowse.engine(({ progress }) => {
    const totals: Record<string, number> = {};
    Reflect.set(globalThis, "totals", totals);
    progress.subscribe((now) => now?.total && (totals[now.stage] ??= now.total - now.done));
  });
  return () => dowse.page.evaluate("totals");
}

test("an edit on disk is picked up, and only what it changes is redone", async ({
  dowse,
  folder,
}) => {
  const path = folder("shop", { ...SMALL, "aux.py": "def reserved_name():\n    pass\n" });
  await dowse.index(path);
  await dowse.until(({ folderAccess }) => folderAccess.value === "live");

  const totals = await watchTotals(dowse);
  const session = `${SMALL["web/session.ts"]}`.replace("forgets the cookie", "clears the basket");
  await dowse.settle(async () => folder("shop", { "web/session.ts": session }));
  expect(await totals()).toEqual({ parsing: 1, embedding: 1 });
  expect(await dowse.engine(({ changes }) => changes.value)).toMatchObject([
    {
      change: "changed",
      path: "web/session.ts",
      qualified_name: expect.stringContaining("endSession"),
    },
  ]);
  expect(await indexedPaths(dowse)).toContain("aux.py");

  await test.step("a change of mode embeds the bodies and parses nothing", async () => {
    const totals = await watchTotals(dowse);
    const notices = await dowse.page.evaluateHandle<unknown[]>("globalThis.notices = []");
    await dowse.engine(({ settingsNotice }) => {
      settingsNotice.subscribe((notice) => Reflect.get(globalThis, "notices").push(notice));
    });
    await dowse.settle(() => dowse.engine((engine) => engine.configure({ mode: "full" })));
    const { parsing, embedding } = await totals();
    expect(parsing).toBeUndefined();
    const notice = `was signature and is now full. ${embedding} texts must be embedded`;
    expect(await notices.jsonValue()).toEqual([null, expect.stringContaining(notice), null]);
  });

  await test.step("a folder that is deleted does not take the index with it", async () => {
    rmSync(path, { recursive: true });
    await dowse.engine((engine) => engine.refresh());
    await dowse.expectProblem(/folder|empty/);
    await dowse.expectFirstHit("total_price", "billing/invoice.py");
  });

  await test.step("one that is made again is followed again", async () => {
    folder("shop", SMALL);
    await dowse.until(({ folderAccess }) => folderAccess.value === "live");
    folder("shop", { "refund.py": "def give_refund():\n    pass\n" });
    await dowse.expectFirstHit("give_refund", "refund.py");
  });
});

test("a kept handle refreshes, and accounts for the names that it hides", async ({
  dowse,
  site,
  folder,
}) => {
  withoutModel(site);
  const path = folder("shop", { ...SMALL, "aux.py": "a = 1\n", ".env": "A=1\n" });
  await indexKeywords(dowse, path);
  const id = await dowse.engine(({ project }) => project.value!.id);
  // The drop's own listing is given up with the next drop.
  await indexKeywords(dowse, folder("other", generated(1)));
  rmSync(join(path, "README.md"));

  await dowse.engine((engine, id) => engine.open(id), id);
  await dowse.until(({ changes }) => changes.value.some(({ path }) => path === "README.md"));
  const files = await dowse.engine(({ query }) => query.files());
  expect(files.find(({ path }) => path === "aux.py")?.reason).toMatch(
    /only when the folder is dropped/,
  );

  await dowse.engine((engine) => engine.configure({ force: [".env"], exclude: ["web/"] }));
  expect(await indexedPaths(dowse)).toEqual([".env", "billing/invoice.py"]);
});

test("cancelled work stays paused through a reload, and resumes without the folder", async ({
  dowse,
  site,
  folder,
}) => {
  const path = folder("shop", SMALL);
  const cancel = async () => {
    await dowse.page.getByRole("button", { name: "Cancel" }).click();
    await dowse.until(({ paused }) => paused.value);
  };
  const resume = () => dowse.page.getByRole("button", { name: "Resume" }).click();
  const [releaseParser, releaseModel] = [
    site.hold(/downloads\/parser/),
    site.hold(/downloads\/model/),
  ];
  await dowse.drop(path);
  await dowse.until(({ progress }) => progress.value?.stage === "parsing");
  await cancel();
  expect(await dowse.engine(({ status }) => status.value!.pending_files)).toBe(3);
  releaseParser();
  await resume();
  await dowse.ready("keyword");
  await cancel();

  releaseModel();
  rmSync(path, { recursive: true });
  await dowse.reload();
  await dowse.until(({ paused }) => paused.value);
  expect(await dowse.engine(({ status }) => status.value!.embedded)).toBe(0);
  await resume();
  await dowse.ready("semantic");
});
