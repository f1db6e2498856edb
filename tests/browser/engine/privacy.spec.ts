import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DIST, Dowse, expect, test } from "../support";
import { askProvider } from "./chat";
import { exportTo, SMALL } from "./projects";

const SECRET = ["AKIA", "IOSFODNN7QWERTY1"].join("");

test.describe(() => {
  test.use({ wholeSite: true });

  test("a day's use asks for nothing but the site's files and the user's provider", async ({
    page,
    context,
    site,
    provider,
    folder,
    scratch,
  }) => {
    const requests: { url: string; method: string }[] = [];
    context.on("request", (request) =>
      requests.push({ url: request.url(), method: request.method() }),
    );
    const violations: string[] = [];
    context.on(
      "console",
      (message) =>
        /Content.Security.Policy/.test(message.text()) && violations.push(message.text()),
    );
    context.on("weberror", (error) => violations.push(error.error().message));

    // Were it ever taken for markup, it would ask the site for this.
    const markup = `<img src=injected onerror=alert(1)>`;
    const code = `def render_banner():\n    """Shows ${markup} ![a](injected)."""\n    return "${markup}", "${SECRET}"\n`;
    const path = folder("shop", {
      ...SMALL,
      [process.platform === "win32" ? "a.py" : `${markup}.py`]: code,
    });

    const dowse = await new Dowse(page, site.url).visit();
    await dowse.index(path);
    await page.getByTestId("search-input").fill("render_banner");
    await expect(page.getByTestId("hit").first()).toContainText("render_banner");
    await page.getByTestId("hit").first().click();
    await expect(page.locator(".cm-content")).toContainText(markup);

    provider.otherwise = () => ({
      text: `It shows ${markup} and ![a](${site.url}injected). Done.`,
    });
    await askProvider(dowse, provider, "What does render_banner show?");
    await expect(page.getByTestId("answer")).toContainText("Done.");

    const baseUrl = provider.url("openai-compatible");
    const embedder = {
      kind: "remote",
      provider: "openai-compatible",
      baseUrl,
      model: provider.model,
    } as const;
    await dowse.settle(() =>
      dowse.engine((engine, embedder) => engine.configure({ embedder, mode: "full" }), embedder),
    );
    await dowse.ready("semantic");
    await dowse.engine(
      ({ query }, secret) => query.search({ query: `where is ${secret} used` }),
      SECRET,
    );
    const sent = [...provider.requests, ...provider.embeddingRequests]
      .map(({ text }) => text.toLowerCase())
      .join();
    expect(sent).toContain("where is");
    expect(sent).not.toContain("qwerty");

    const exported = await exportTo(dowse, join(scratch, "shop.dowse"));
    expect(readFileSync(exported).includes(provider.key)).toBe(false);
    await dowse.importBeside(exported);
    await dowse.engine((engine) => engine.openSample());
    await dowse.expectFirstHit("fetchChecked", "www/engine/src/downloads/checked-download.ts");
    await dowse.reload();
    await dowse.offlineReady();

    const own = requests.filter(({ url }) => url.startsWith(site.url));
    const others = requests.filter((request) => !own.includes(request));
    expect(others.filter(({ url }) => !url.startsWith(provider.url("openai-compatible")))).toEqual(
      [],
    );
    expect(own.filter(({ url, method }) => method !== "GET" || url.includes("?"))).toEqual([]);
    // The recording misses nothing that the server saw, so it covers the workers too.
    const recorded = own.map(({ url }) => new URL(url).pathname);
    expect(recorded).toEqual(expect.arrayContaining(site.requests));
    expect(recorded.filter((path) => path.includes("injected"))).toEqual([]);
    expect(violations).toEqual([]);
  });
});

test("the page's own policy refuses inline scripts and eval", async ({ page, site }) => {
  expect(readFileSync(join(DIST, "index.html"), "utf8")).not.toMatch(
    /<script(?![^>]*\bsrc=)|unsafe-inline|'unsafe-eval/,
  );
  site.intercept(/probe\.js/, (response) =>
    response.end(
      `try { eval("1"); document.title = "eval ran" } catch { document.title = "eval refused" }`,
    ),
  );
  await page.goto(site.url);
  const ran = await page.evaluate(async () => {
    document.head.append(
      Object.assign(document.createElement("script"), { text: "globalThis.ran = true" }),
    );
    const probe = Object.assign(document.createElement("script"), { src: "probe.js" });
    await new Promise((onload) => document.head.append(Object.assign(probe, { onload })));
    return [Reflect.get(globalThis, "ran"), document.title];
  });
  expect(ran).toEqual([undefined, "eval refused"]);
});
