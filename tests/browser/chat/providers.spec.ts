import { PROVIDER_IDS, type Reply } from "../../providers/stand-in";
import { call, endpointOf, expect, SECRET, test } from "./support";

const QUESTION = "How are failed messages retried?";

for (const provider of PROVIDER_IDS) {
  test(`${provider} thinks, calls a tool, answers and takes a follow-up`, async ({
    chat,
    standIn,
  }) => {
    await chat.configure(endpointOf(standIn, provider), 20_000);
    standIn.reply(
      { reasoning: "I should see the callers.", ...call("callers", { target: "retry_failed" }) },
      { reasoning: "Enough.", text: "每晚重试，见 shop/clock.py:5。", byteByByte: true },
      { text: "Three times." },
    );
    await chat.ask(QUESTION);
    await expect(chat.answer).toHaveText("每晚重试，见 shop/clock.py:5。");
    await expect(chat.answer.getByRole("link")).toHaveText("shop/clock.py:5");
    await expect(chat.turn.getByTestId("step")).toHaveText([
      /Searched/,
      /Reasoning/,
      /callers/,
      /Reasoning/,
    ]);
    await expect(chat.turn).not.toContainText("I should see");
    await expect(chat.turn).toContainText("2,400 in · 68 out");

    await chat.ask("How often is it tried?");
    const [first, second, third] = standIn.requests.map(({ text }) => text);
    expect(first).toContain("message.attempts < 3");
    expect(first).toContain("search_semantic_codebase");
    expect(second).toContain("retry_failed(store.stuck())");
    expect(second).toContain("I should see the callers.");
    expect(third).toContain("每晚重试");
    expect(first + second + third).not.toContain(SECRET);
  });
}

test("a failure is named, and keeps the question and the partial answer", async ({
  chat,
  standIn,
}) => {
  await chat.configure(endpointOf(standIn, "openai-compatible"));
  const failures: [Reply, RegExp][] = [
    [{ status: 401 }, /rejected the API key \(HTTP 401\)/],
    [{ status: 402 }, /out of credit \(HTTP 402\)/],
    [{ status: 404 }, /not found .*HTTP 404/],
    [{ status: 429, headers: { "retry-after": "600" } }, /rate limit .*Retry in 10 minutes/],
    [{ status: 503 }, /server error \(HTTP 503\)/],
    [{ status: 400, error: "maximum context length is 4096" }, /too long for the context window/],
    [{ text: "It is tried", error: "Overloaded" }, /^It is tried.*sent an error.*Overloaded/],
    [{ text: "It is tried", stop: "close" }, /^It is tried.*was dropped/],
    [{ stop: "reset" }, /was dropped/],
    [{ text: "" }, /gave no answer/],
  ];
  standIn.reply(...failures.map(([reply]) => reply), { text: "Three times." });
  await chat.ask(QUESTION, "failed");
  for (const [, cause] of failures) {
    await expect(chat.answer).toContainText(cause);
    await expect(chat.turn).toContainText(QUESTION);
    await chat.button("Retry").click();
  }
  await expect(chat.answer).toHaveText("Three times.");
  await expect(chat.page.getByTestId("turn")).toHaveCount(1);
});

test("Test connection tells the causes apart", async ({ chat, standIn }) => {
  const good = endpointOf(standIn, "ollama");
  const expectOutcome = async (changes: object, outcome: string) => {
    await chat.fill({ ...good, ...changes });
    await chat.button("Test connection").click();
    await expect(chat.dialog.getByRole("status")).toContainText(outcome);
  };
  await chat.openSettings();
  await expectOutcome({}, "Connected");
  await chat.button("List models").click();
  await expect(chat.page.getByLabel("Listed models")).toContainText(standIn.model);
  await expectOutcome({ key: "wrong-key" }, "rejected the API key");
  await expectOutcome({ model: "no-such" }, "has no model named “no-such”");
  standIn.allowsCors = false;
  await expectOutcome({}, `OLLAMA_ORIGINS=${new URL(chat.page.url()).origin}`);
  await standIn.close();
  await expectOutcome({}, "the server is down");
});

test("a wrong key is named though its error has no CORS headers", async ({ chat, standIn }) => {
  const good = endpointOf(standIn, "openai-compatible");
  const wrong = { key: "wrong-key" };
  const cases = [
    ["of-chat", false, wrong, "rejected the API key (HTTP 401)"],
    ["of-chat", true, wrong, "most likely rejected the API key"],
    ["all", false, wrong, "most likely rejected the API key"],
    ["all", false, { key: "" }, "most likely wants an API key"],
    ["all", false, { model: "no-such" }, "accepts the API key, but refused the request"],
    ["all", false, {}, "Connected"],
  ] as const;
  await chat.openSettings();
  for (const [hidesErrors, listsToAnyone, changes, outcome] of cases) {
    Object.assign(standIn, { hidesErrors, listsToAnyone });
    await chat.fill({ ...good, ...changes });
    await chat.button("Test connection").click();
    await expect(chat.dialog.getByRole("status")).toContainText(outcome);
  }
});

test("an empty budget follows the model's window", async ({ chat, standIn }) => {
  standIn.window = 8192;
  await chat.openSettings();
  await chat.fill(endpointOf(standIn, "ollama"));
  await chat.page.getByLabel("Token budget").clear();
  await chat.button("Test connection").click();
  await expect(chat.dialog).toContainText("window is 8,192 tokens. The budget is 5,000 tokens.");
  await chat.page.getByTestId("save-settings").click();
  await expect(chat.dialog).toBeHidden();
  await chat.ask(QUESTION);
  expect(standIn.requests.at(-1)?.body.options.num_ctx).toBe(5000 + 4096);
});

test("a key stays in the tab unless remembered, and with its own address", async ({
  chat,
  standIn,
}) => {
  const { page } = chat;
  const isOnDisk = async () =>
    JSON.stringify(await page.context().storageState()).includes(standIn.key);
  const endpoint = endpointOf(standIn, "openai-compatible");
  await chat.configure(endpoint);
  expect(await isOnDisk()).toBe(false);

  for (const remember of [true, false]) {
    await chat.openSettings();
    await page.getByLabel("Remember the key").setChecked(remember);
    await page.getByTestId("save-settings").click();
    expect(await isOnDisk()).toBe(remember);
  }

  await chat.openSettings();
  await expect(page.getByTestId("api-key")).toHaveValue(standIn.key);
  await page.getByTestId("base-url").fill(standIn.url("deepseek"));
  await expect(page.getByTestId("api-key")).toHaveValue("");
});
