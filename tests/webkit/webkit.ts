/** Playwright drives only its own patched WebKit, so WebDriver drives the released WebKitGTK here. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect } from "@playwright/test";

/** The keys that WebDriver spells as private characters. */
export const KEYS = { enter: "\uE007", down: "\uE015" };

export class WebKit {
  readonly #session: string;

  constructor(session: string) {
    this.#session = session;
  }

  /** Runs `use` with a browser on a virtual screen, which keeps its data under `home`. */
  static async run(home: string, use: (browser: WebKit) => Promise<void>): Promise<void> {
    const port = await freePort();
    const command = ["--auto-servernum", "--server-args=-screen 0 1600x1000x24", "WebKitWebDriver"];
    const driver = spawn("xvfb-run", [...command, "--host=127.0.0.1", `--port=${port}`], {
      env: { ...process.env, XDG_DATA_HOME: home, XDG_CACHE_HOME: home },
      stdio: "ignore",
      detached: true,
    });
    await once(driver, "spawn");
    try {
      const url = `http://127.0.0.1:${port}`;
      await expect(() => fetch(`${url}/status`)).toPass({ timeout: 30_000 });
      const { sessionId } = await post<{ sessionId: string }>(`${url}/session`, {
        capabilities: { alwaysMatch: { timeouts: { implicit: 30_000 } } },
      });
      await use(new WebKit(`${url}/session/${sessionId}`));
    } finally {
      // The whole group: the screen, the driver and the browser.
      process.kill(-driver.pid!);
    }
  }

  async visit(url: string): Promise<void> {
    await this.#post("window/rect", { width: 1440, height: 900 });
    await this.#post("url", { url });
  }

  async reload(): Promise<void> {
    await this.#post("refresh", {});
  }

  async back(): Promise<void> {
    await this.#post("back", {});
  }

  /** Runs `use` in the page. It sees only its arguments. */
  evaluate<Result, Args extends unknown[]>(use: (...args: Args) => Result, ...args: Args) {
    const script = `return (${use})(...arguments)`;
    return this.#post<Awaited<Result>>("execute/sync", { script, args });
  }

  async click(selector: string): Promise<void> {
    const found = await this.#post<object>("element", { using: "css selector", value: selector });
    await this.#post(`element/${Object.values(found)[0]}/click`, {});
  }

  /** Types wherever the focus is. */
  async type(text: string): Promise<void> {
    const actions = [...text].flatMap((value) => [
      { type: "keyDown", value },
      { type: "keyUp", value },
    ]);
    await this.#post("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  #post<Value>(path: string, body: object): Promise<Value> {
    return post(`${this.#session}/${path}`, body);
  }
}

async function post<Value>(url: string, body: object): Promise<Value> {
  const response = await fetch(url, { method: "POST", body: JSON.stringify(body) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${url}: ${value.error}: ${value.message}`);
  return value;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
