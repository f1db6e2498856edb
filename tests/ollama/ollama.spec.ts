/** The page against a real Ollama. So small a model says little, so these test the plumbing. */
import { Dowse, Site } from "../browser/support";
import { Chat, type Endpoint, expect, test } from "../browser/chat/support";
import { CHAT_MODEL, EMBEDDING_MODEL, TOOL_MODEL } from "./models";

const QUESTION = "How are failed messages retried?";
const WORDS = /\w+ \w+/;

function ollama(changes: Partial<Endpoint> = {}): Endpoint {
  const baseUrl = process.env.DOWSE_OLLAMA_URL ?? "";
  return { provider: "ollama", baseUrl, key: "", model: CHAT_MODEL.name, ...changes };
}

async function expectTest(chat: Chat, endpoint: Endpoint, outcome: string) {
  await chat.fill(endpoint);
  await chat.button("Test connection").click();
  await expect(chat.dialog.locator(".notice")).toBeVisible();
  expect(await chat.dialog.locator(".notice").innerText()).toContain(outcome);
}

test("lists its models, connects, and names an unknown model", async ({ chat }) => {
  await chat.openSettings();
  await expectTest(chat, ollama(), "answered. Its context window is 8,192 tokens.");
  await expectTest(chat, ollama({ model: "no-such" }), "has no model named “no-such”");
  await chat.button("List models").click();
  await expect(chat.page.getByLabel("Listed models")).toContainText(`${CHAT_MODEL.name}:latest`);
});

test("a foreign page is told its OLLAMA_ORIGINS, and a listed one connects", async ({ page }) => {
  const site = await new Site().start();
  for (const name of ["foreign", "allowed"]) {
    const url = site.url.replace("127.0.0.1", `${name}.localhost`);
    const chat = new Chat(await new Dowse(page, url).visit());
    await chat.openSettings();
    const advice = `OLLAMA_ORIGINS=${new URL(url).origin}`;
    await expectTest(chat, ollama(), name === "foreign" ? advice : "Connected");
  }
  await site.stop();
});

test("a model that refuses tools answers from the code, and takes a follow-up", async ({
  chat,
}) => {
  await chat.configure(ollama(), 4000);
  await chat.ask(QUESTION);
  expect(await chat.turn.innerText()).toContain("does not take tools");
  expect(await chat.answer.innerText()).toMatch(WORDS);
  await expect(chat.turn.getByTestId("sources")).toContainText("outbox.py");
  await expect(chat.turn).toContainText(/\d in · \d+ out/);
  await chat.ask("and who calls it?");
  const sources = chat.turn.getByTestId("sources");
  await expect(sources).toBeVisible();
  const folded = chat.button(/more that the model was given$/, sources);
  if (await folded.isVisible()) await folded.click();
  await expect(sources).toContainText("clock.py");
});

test("a model calls a tool, is given its result, and goes on", async ({ chat }) => {
  const results: string[] = [];
  chat.page.on("request", (request) => {
    if (request.method() !== "POST" || !request.url().endsWith("/api/chat")) return;
    const { messages } = request.postDataJSON() as { messages: Record<string, string>[] };
    results.push(...messages.filter(({ role }) => role === "tool").map(({ content }) => content));
  });
  await chat.configure(ollama({ model: TOOL_MODEL.name }), 5000);
  await chat.ask("Use the callers tool to list the callers of deliver.");
  expect(results.join()).toContain("shop/outbox.py:10 in retry_failed");
  expect(await chat.answer.innerText()).toMatch(WORDS);
});

test("a request beyond the model's context fails, and is not cut silently", async ({ chat }) => {
  await chat.configure(ollama(), 40_000);
  await chat.ask(`What is this? ${"The keeper winds the gears. ".repeat(2000)}`, "failed");
  await expect(chat.answer).toContainText("too long for the context window");
});

// Ollama also speaks these protocols, which tries their libraries against somebody else's server.
// It has Anthropic's too, but refuses a page's request in it (CORS).
for (const provider of ["openai-compatible", "openai"]) {
  test(`answers through the ${provider} protocol`, async ({ chat }) => {
    await chat.configure(
      ollama({ provider, baseUrl: `${ollama().baseUrl}/v1`, key: "none" }),
      2000,
    );
    await chat.ask(QUESTION);
    expect(await chat.answer.innerText()).toMatch(WORDS);
  });
}

test("writes summaries", async ({ chat }) => {
  await chat.openSettings("Models");
  await chat.button(/^Summarise/).click();
  await chat.fill(ollama(), "summary-");
  await chat.button("Send and summarise").click();
  await expect(chat.dialog).toContainText("Written summaries");
});

test("embeds the project, which is then searched by meaning", async ({ chat }) => {
  await chat.openSettings("Models");
  await chat.button("Endpoint").click();
  await chat.fill(ollama({ model: EMBEDDING_MODEL.name }), "embedder-");
  await chat.button("Send and embed").click();
  await expect(chat.dialog).toContainText("384 dimensions");
  await chat.dowse.until(
    ({ status: { value } }) => value?.embedder.startsWith("remote") && value.ready === "semantic",
  );
  const search = { query: "transmit an email", using: "vector" } as const;
  const { hits } = await chat.dowse.engine(
    (engine, request) => engine.query.search(request),
    search,
  );
  expect(hits[0].path).toBe("shop/mailer.py");
});
