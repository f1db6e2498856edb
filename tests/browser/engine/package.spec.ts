import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build, createServer, preview } from "vite";
import { expect, ROOT, test } from "../support";
import { COMMAND } from "../support/command";
import { SMALL } from "./projects";

test.use({ wholeSite: true });

const PACKAGES = join(dirname(COMMAND), "../package");

test("the packaged site works under a sub-path of Python's server, and offline", async ({
  profile,
  folder,
}) => {
  const [served, unpacked] = [folder("served", {}), folder("served/my tools", {})];
  for (const archive of readdirSync(PACKAGES).filter((name) => name.endsWith(".tar.gz")))
    execFileSync("tar", ["-xzf", join(PACKAGES, archive), "-C", unpacked]);
  const site = readdirSync(unpacked).find((name) => name.includes("site"))!;
  const command = readdirSync(unpacked).find((name) => name !== site)!;
  expect(execFileSync(join(unpacked, command, "dowse"), ["--version"]).toString()).toMatch(
    /^dowse \d/,
  );
  const notices = (name: string) =>
    readFileSync(join(unpacked, name, "THIRD-PARTY-LICENSES.txt"), "utf8");
  for (const name of [
    "all-MiniLM-L6-v2",
    "tract-onnx",
    "tree-sitter-python",
    "comlink",
    "preact",
    "workbox-precaching",
  ]) {
    expect(notices(site)).toContain(name);
  }
  expect(notices(command)).toContain("rmcp");

  const python = process.platform === "win32" ? "python" : "python3";
  const server = spawn(python, ["-u", "-m", "http.server", "0", "--bind", "127.0.0.1"], {
    cwd: served,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(server, "exit");
  try {
    const [, port] = /port (\d+)/.exec(String(await once(server.stdout, "data")))!;
    const dowse = await (await profile.tab(`http://127.0.0.1:${port}/my%20tools/${site}/`)).visit();
    await dowse.index(folder("shop", SMALL));
    await dowse.until(() => navigator.serviceWorker.controller);
    server.kill();
    await exited;

    await dowse.reload();
    await dowse.expectFirstHit("log out", "web/session.ts");
    const { hits } = await dowse.engine(({ query }) =>
      query.search({ query: "bill for a purchase", using: "vector" }),
    );
    expect(hits[0].path).toBe("billing/invoice.py");
  } finally {
    server.kill();
  }
});

test("the npm package's documented example works in a fresh Vite project", async ({
  page,
  folder,
}) => {
  const readme = readFileSync(join(ROOT, "www/engine/README.md"), "utf8");
  const examples = [...readme.matchAll(/```js\n\/\/ (\S+)\n(.*?)```/gs)].map((match) =>
    match.slice(1),
  );
  const root = folder("fresh", {
    "package.json": '{ "type": "module" }',
    "index.html": '<script type="module" src="/main.js"></script>',
    "idle.html":
      '<script type="module">import * as all from "dowse-engine"; window.all = all;</script>',
    ...Object.fromEntries(examples),
  });
  const tarball = join(
    PACKAGES,
    readdirSync(PACKAGES).find((name) => name.endsWith(".tgz"))!,
  );
  execFileSync("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", tarball], {
    cwd: root,
  });
  const options = { root, logLevel: "error", server: { port: 0 }, preview: { port: 0 } } as const;
  const answer = "semantic: total_price in billing/invoice.py";

  await test.step("in development, where importing it starts nothing", async () => {
    const server = await (await createServer(options)).listen();
    const url = server.resolvedUrls!.local[0];
    try {
      await page.goto(`${url}idle.html`);
      await page.waitForFunction("window.all");
      expect([page.workers(), await page.evaluate(() => indexedDB.databases())]).toEqual([[], []]);
      await page.goto(url);
      await expect(page.locator("body")).toHaveText(answer);
    } finally {
      await page.goto("about:blank");
      await server.close();
    }
  });

  await test.step("built", async () => {
    await build(options);
    const server = await preview(options);
    await page.goto(server.resolvedUrls!.local[0]);
    await expect(page.locator("body"))
      .toHaveText(answer)
      .finally(() => server.close());
  });
});
