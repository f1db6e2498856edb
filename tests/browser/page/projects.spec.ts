import { createReadStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { DIST, Dowse } from "../support";
import { BOOKSHOP, PRICING } from "./bookshop";
import { button, expect, expectHits, expectReading, test } from "./support";

test.describe(() => {
  test.use({ wholeSite: true });

  test("the first visit is usable within 200 KB, installable, and opens Dowse's own source", async ({
    page,
    site,
  }) => {
    // Neither the engine nor what the service worker fetches for later may be needed yet.
    const release = site.hold(/^\/downloads\/|service-worker/);
    await page.goto(site.url);
    await expect(page.getByRole("heading", { name: "Drop a project folder here" })).toBeVisible();
    await page.evaluate(() => document.fonts.ready);
    await expect.poll(() => site.requests.join()).toContain("/downloads/");
    const needed = [...new Set(site.requests)].filter((path) => /^\/assets\/|\.svg$/.test(path));
    const sizes = ["index.html", ...needed].map(
      (path) => gzipSync(readFileSync(join(DIST, path))).length,
    );
    expect(needed.some((path) => path.endsWith(".js"))).toBe(true);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(200_000);
    release();

    const dowse = new Dowse(page, site.url);
    const session = await page.context().newCDPSession(page);
    const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
    expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);

    await expect(page.getByTestId("index-status")).toHaveAttribute("data-ready", "none");
    await button(page, "Try it on Dowse's own source").click();
    await dowse.ready("semantic");
    await dowse.expectFirstHit("parseFragment", "www/src/place/fragment.ts");
    await expect(page.getByText("Ready offline")).toBeVisible();
    expect(site.requests.filter((path) => path.endsWith(".dowse"))).toHaveLength(1);

    await page.addInitScript(() => {
      const look = () => {
        const claim = document.querySelector("footer")?.textContent.includes("Needs the network");
        if (claim) sessionStorage.setItem("misled", "yes");
      };
      new MutationObserver(look).observe(document, { childList: true, subtree: true });
    });
    await dowse.reload();
    await expect(page.getByText("Ready offline")).toBeVisible();
    expect(await page.evaluate("sessionStorage.misled")).toBeUndefined();
  });
});

test("indexing shows its progress, can be cancelled, and is searchable meanwhile", async ({
  dowse,
  folder,
  site,
}) => {
  const { page } = dowse;
  await dowse.drop(folder("nothing", {}));
  await expect(page.getByRole("alert")).toContainText(/empty/);
  await button(page, "Dismiss").click();

  const release = site.hold(/\.onnx/);
  await dowse.drop(folder("bookshop", BOOKSHOP));
  await expect(page.getByRole("progressbar", { name: "Loading the model" })).toBeVisible();
  await expect(page.getByRole("status")).toContainText("Keyword search ready. Loading the model");
  await dowse.expectFirstHit("refund", PRICING);
  await expect(page.getByText("from keywords and the word table")).toBeVisible();

  await button(page, "Cancel").click();
  await expect(page.getByRole("status")).toContainText(/Paused with \d+ chunks to embed/);
  release();
  await button(page, "Resume").click();
  await dowse.ready("semantic");
  await expect(page.getByText("from keywords and the word table")).toHaveCount(0);
});

test("a file with a syntax error is listed as read in part, with the line", async ({
  dowse,
  folder,
  site,
}) => {
  const { page } = dowse;
  site.hold(/\.onnx/);
  const broken = "def before():\n    return total(1,\n\n\ndef after():\n    return 2\n";
  await dowse.drop(folder("draft", { "broken.py": broken, "sound.py": "def run():\n    pass\n" }));
  await page.getByRole("link", { name: "Why is a file missing?" }).click();
  await expect(page.getByText("1 file was read only in part")).toBeVisible();
  const row = page.getByRole("list", { name: "Files and their fate" }).getByRole("listitem");
  await expect(row).toHaveText([/broken\.py.*Read in part.*syntax error.*line 2/]);
});

test("projects are switched, changed, renamed, exported, deleted and imported", async ({
  dowse,
  folder,
  site,
  scratch,
}) => {
  const { page } = dowse;
  const switcher = page.getByTestId("open-projects");
  const shop = page.getByRole("listitem", { name: /shop/i });
  await dowse.index(folder("bookshop", BOOKSHOP));
  await page.getByTestId("open-settings").click();
  await button(page, "Project").click();
  await page.getByLabel("Mode").selectOption("full");
  await expect(page.getByText("bodies will be embedded too")).toBeVisible();
  await button(page, "Save").click();
  await dowse.until((engine) => engine.status.value?.mode === "full" && !engine.progress.value);

  await dowse.index(folder("garden", { "rake.py": "def rake_leaves():\n    pass\n" }));
  await expect(switcher).toHaveText("garden");
  await page.goBack();
  await expect(switcher).toHaveText("bookshop");

  await switcher.click();
  await expect(shop).toContainText(/\d+ files · [\d.]+ KB · indexed .* · full mode · all-MiniLM/);
  await button(shop, "Rename").click();
  await page.keyboard.type("My shop\n");
  await expect(switcher).toHaveText("My shop");
  await button(shop, "Export").click();
  await expect(shop).toContainText("contains this project's source code");
  const downloading = page.waitForEvent("download");
  await button(shop, "Download export").click();
  const exported = join(scratch, "shop.dowse");
  await (await downloading).saveAs(exported);
  await button(shop, "Delete").click();
  await button(shop, "Delete project").click();
  await expect(shop).toHaveCount(0);
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^garden/ })
    .click();
  await dowse.expectFirstHit("rake", "rake.py");

  site.intercept(/shop\.dowse$/, (response) => createReadStream(exported).pipe(response));
  await dowse.visit(`#import=${site.url}shop.dowse`);
  await expect(page.getByRole("dialog")).toContainText(new URL(site.url).host);
  expect(site.requests).not.toContain("/shop.dowse");
  await button(page, "Download and open").click();
  await expect(switcher).toHaveText(/shop/i);
  await dowse.expectFirstHit("refund_amount", PRICING);
});

test("markup in names, code and docs stays text", async ({ dowse, folder, site }) => {
  const { page } = dowse;
  const markup = "<img src=x onerror=alert(1)>";
  site.hold(/\.onnx/);
  await dowse.drop(
    folder("&lt;b&gt;", {
      "&amp;.py": `def greet():\n    """${markup}"""\n    return "${markup}"\n`,
    }),
  );
  await page.getByTestId("search-input").fill(`"${markup}"`);
  await expectHits(page, ["greet"]);
  await expect(page.getByTestId("hit").locator("mark").first()).toContainText("<img");
  await page.keyboard.press("Enter");
  await expectReading(page, "&amp;.py", markup);
  await expect(page.getByTestId("open-projects")).toHaveText("&lt;b&gt;");
  await expect(page.locator("main img[src=x]")).toHaveCount(0);
});
