import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "../support";
import { COMMAND } from "../support/command";
import { SMALL } from "./projects";

const PACKAGES = join(dirname(COMMAND), "../package");

test("the packaged site works under a sub-path of Python's server, and offline", async ({
  profile,
  folder,
}) => {
  const [served, unpacked] = [folder("served", {}), folder("served/my tools", {})];
  for (const archive of readdirSync(PACKAGES))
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
    "rexie",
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
