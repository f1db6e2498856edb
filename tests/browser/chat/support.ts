/** Chat as a user works it, on a small project that is indexed once for all its tests. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { type Reply, type StandIn, startStandIn } from "../../providers/stand-in";
import { test as base, Dowse, expect, Site, writeFiles } from "../support";

export { expect };

export const SECRET = "hunter2-swordfish";

export const PROJECT = {
  "shop/outbox.py": `from shop.mailer import deliver

SMTP_PASSWORD = "${SECRET}"


def retry_failed(messages):
    """Tries again to send each message that failed, up to three times."""
    for message in messages:
        if message.attempts < 3:
            deliver(message, SMTP_PASSWORD)
    return len(messages)
`,
  "shop/mailer.py": `def deliver(message, password):
    """Hands one mail to the server."""
    return connect(password).put(message)
`,
  "shop/clock.py": `from shop.outbox import retry_failed


def every_night(store):
    return retry_failed(store.stuck())
`,
  "shop/prices.py": `def f7(rows):
    return sum(row[2] for row in rows) * rate(api_key="${SECRET}")
`,
  "NOTES.md": Array.from(
    { length: 60 },
    (_, n) => `## Lighthouse ${n}\n\nKeeper ${n} trims the wick at dusk and winds the gears.\n`,
  ).join("\n"),
};

export interface Endpoint {
  provider: string;
  baseUrl: string;
  key: string;
  model: string;
}

export class Chat {
  readonly page: Page;

  constructor(readonly dowse: Dowse) {
    this.page = dowse.page;
  }

  get turn(): Locator {
    return this.page.getByTestId("turn").last();
  }

  get answer(): Locator {
    return this.turn.getByTestId("answer");
  }

  get dialog(): Locator {
    return this.page.getByRole("dialog");
  }

  button(name: string | RegExp, within: Locator | Page = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  /** `prefix` chooses among the forms: none for chat, `embedder-` or `summary-`. */
  async fill({ provider, baseUrl, key, model }: Endpoint, prefix = ""): Promise<void> {
    await this.page.getByTestId(`${prefix}provider`).selectOption(provider);
    await this.page.getByTestId(`${prefix}base-url`).fill(baseUrl);
    await this.page.getByTestId(`${prefix}api-key`).fill(key);
    await this.page.getByTestId(`${prefix}model`).fill(model);
  }

  async openSettings(section = "Chat"): Promise<void> {
    await this.page.getByTestId("open-settings").click();
    if (section !== "Chat") await this.button(section, this.dialog).click();
  }

  /** An empty budget is the default one. */
  async configure(endpoint: Endpoint, budget: number | "" = 8000): Promise<void> {
    await this.openSettings();
    await this.fill(endpoint);
    await this.page.getByLabel("Token budget").fill(String(budget));
    await this.page.getByTestId("save-settings").click();
    await expect(this.dialog).toBeHidden();
  }

  async startConversation(): Promise<void> {
    if (await this.page.getByTestId("question").isHidden()) {
      await this.page.getByTestId("open-chat").click();
    }
    await this.button("New conversation").click();
  }

  /** Asks, and waits until the new turn is in this state. */
  async ask(question: string, state = "done"): Promise<void> {
    const turns = this.page.getByTestId("turn");
    const before = await turns.count();
    await this.page.getByTestId("question").fill(question);
    await this.page.getByTestId("question").press("Enter");
    await expect(turns).toHaveCount(before + 1);
    await this.reaches(state);
  }

  async reaches(state: string): Promise<void> {
    if (state !== "running") await expect(this.turn).not.toHaveAttribute("data-state", "running");
    expect(await this.turn.getAttribute("data-state"), await this.turn.innerText()).toBe(state);
  }
}

export function endpointOf(standIn: StandIn, provider: Parameters<StandIn["url"]>[0]): Endpoint {
  return { provider, baseUrl: standIn.url(provider), key: standIn.key, model: standIn.model };
}

export const call = (name: string, input: object | string): Reply => ({ calls: [{ name, input }] });

interface Shared {
  indexed: { dowse: Dowse; site: Site };
}

export const test = base.extend<{ chat: Chat; standIn: StandIn }, Shared>({
  indexed: [
    async ({ browser }, use) => {
      const scratch = mkdtempSync(join(tmpdir(), "dowse-chat-"));
      const site = await new Site().start();
      const context = await browser.newContext({
        serviceWorkers: "allow",
        permissions: ["clipboard-read", "clipboard-write"],
      });
      const dowse = await new Dowse(await context.newPage(), site.url).visit();
      await dowse.index(writeFiles(join(scratch, "shop"), PROJECT));
      await use({ dowse, site });
      await context.close();
      await site.stop();
      rmSync(scratch, { recursive: true });
    },
    { scope: "worker" },
  ],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this.
  standIn: async ({}, use) => {
    const standIn = await startStandIn();
    await use(standIn);
    await standIn.close();
  },

  /** In a new conversation. An uncaught error or a breach of the CSP fails the test. */
  chat: async ({ indexed: { dowse } }, use) => {
    const errors: string[] = [];
    dowse.page.on("pageerror", (error) => errors.push(error.message));
    await dowse.page.evaluate(() => {
      document.onsecuritypolicyviolation = ({ violatedDirective, blockedURI }) =>
        reportError(new Error(`${violatedDirective} blocked ${blockedURI}`));
    });
    const chat = new Chat(dowse);
    await chat.startConversation();
    await use(chat);
    if (await chat.dialog.isVisible()) await chat.button("Close", chat.dialog).click();
    dowse.page.removeAllListeners("pageerror");
    expect(errors).toEqual([]);
  },
});
