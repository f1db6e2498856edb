import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import type { Json } from "../../providers/stand-in";
import { call, endpointOf, expect, test } from "./support";

const QUESTION = "How are failed messages retried?";

test("an answer streams, stops, is retried and is copied", async ({ chat, standIn }) => {
  await chat.configure(endpointOf(standIn, "deepseek"));
  standIn.reply({ text: "It is tried", stop: "wait" }, { text: "**Three** times." });
  await chat.ask(QUESTION, "running");
  await expect(chat.answer).toHaveText("It is tried");
  await chat.button("Stop").click();
  await chat.reaches("stopped");
  await expect(chat.answer).toHaveText("It is tried");

  await chat.button("Retry").click();
  await expect(chat.answer).toHaveText("Three times.");
  await chat.button("Copy answer").click();
  const copied = () => chat.page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).toBe("**Three** times.");
});

test("every request fits the budget, and no stale thinking is replayed", async ({
  chat,
  standIn,
}) => {
  const budget = 5000;
  await chat.configure(endpointOf(standIn, "anthropic"), budget);
  const text = "The keeper winds the gears. ".repeat(100);
  standIn.reply({ reasoning: "Read it.", ...call("read", { target: "NOTES.md", budget: 90_000 }) });
  standIn.otherwise = () => ({ reasoning: "Think.", text });
  for (const number of [1, 2, 3, 4]) await chat.ask(`What does keeper ${number} do at dusk?`);

  await expect(chat.turn).toContainText(/History was trimmed.*1 earlier turn/);
  expect(standIn.requests[4].text).not.toContain("keeper 1 do");
  expect(standIn.requests[4].text).toContain("keeper 3 do");
  const textsOf = ({ system, tools, messages }: Json): string[] => [
    system[0].text,
    JSON.stringify(tools ?? []),
    ...messages.flatMap((message: Json) =>
      message.content.map((block: Json) => block.text ?? block.thinking ?? block.content ?? ""),
    ),
  ];
  for (const { body } of standIn.requests) {
    const counts = await chat.dowse.engine((e, all) => e.query.countTokens(all), textsOf(body));
    expect(counts.reduce((sum, count) => sum + count)).toBeLessThanOrEqual(budget);
  }
});

test("an edit replaces its turn and those after it", async ({ chat, standIn }) => {
  await chat.configure(endpointOf(standIn, "anthropic"), 20_000);
  standIn.otherwise = () => ({ reasoning: `Thought ${standIn.requests.length}`, text: "So." });
  for (const name of ["retry_failed", "deliver", "every_night"]) await chat.ask(`What is ${name}?`);

  await chat.button("Edit question").nth(1).click();
  await chat.page.getByTestId("question").fill("What is f7?");
  await chat.page.getByTestId("question").press("Enter");
  await expect(chat.page.getByTestId("turn")).toHaveText([/What is retry_failed/, /What is f7/]);
  await chat.reaches("done");
  expect(standIn.requests[3].text.match(/Thought \d/g)).toEqual(["Thought 1"]);
});

test("a conversation keeps its model, reopens offline, and is renamed, exported and deleted", async ({
  chat,
  standIn,
  indexed: { site },
}) => {
  const { page, dowse } = chat;
  await chat.configure(endpointOf(standIn, "gemini"));
  standIn.reply({ text: "See shop/outbox.py:9 and `made_up`." }, { text: "It is", stop: "wait" });
  await chat.ask(QUESTION);
  await chat.configure(endpointOf(standIn, "ollama"));
  await chat.ask("How is one mail delivered?", "running");
  await expect(chat.answer).toHaveText("It is");
  expect(standIn.requests[1].path).toContain("streamGenerateContent");

  await dowse.offlineReady();
  await dowse.until(async (engine) => {
    const records = (name: string) => engine.records<Json>(engine.project.value!.id, name).list();
    const [{ id }] = (await records("conversations")).sort((a, b) => b.updatedAt - a.updatedAt);
    return JSON.stringify(await records(`turns/${id}`)).includes('"It is"');
  });
  await site.stop();
  await dowse.reload();
  await page.getByTestId("open-chat").click();
  await expect(page.getByTestId("answer")).toHaveText([/^See shop/, "It is"]);
  await expect(chat.turn).toContainText("unfinished");
  await site.start();
  const { violations } = await new AxeBuilder({ page }).include(".chat").analyze();
  expect(violations).toEqual([]);

  await chat.button("Conversations").click();
  const row = page.getByTestId("conversation").first();
  await chat.button("Rename", row).click();
  await page.keyboard.type("Retries\n");
  await expect(row).toContainText(/Retries.*Gemini/);

  const [file] = await Promise.all([
    page.waitForEvent("download"),
    chat.button("Export as Markdown", row).click(),
  ]);
  const markdown = readFileSync(await file.path(), "utf8");
  expect(file.suggestedFilename()).toBe("retries.md");
  expect(markdown).toContain(`> ${QUESTION}`);
  expect(markdown).toContain("- made_up appears nowhere in the project.");
  expect(markdown).not.toContain(standIn.key);

  await chat.button("Delete", row).click();
  await chat.button("Delete", row).click();
  await expect(page.getByTestId("conversation").filter({ hasText: "Retries" })).toHaveCount(0);
});

test("a question asked before the project opens joins its conversation, and its model", async ({
  chat,
  standIn,
}) => {
  const { page, dowse } = chat;
  await chat.configure(endpointOf(standIn, "gemini"));
  standIn.reply({ text: "Thrice at most." }, { text: "The clock." });
  await chat.ask(QUESTION);
  await chat.configure(endpointOf(standIn, "ollama"));

  const id = await dowse.engine(({ project }) => project.value!.id);
  await dowse.engine((engine) => engine.open(null));
  await expect(page.getByTestId("turn")).toHaveCount(0);
  await page.getByTestId("question").fill("and who calls it?");
  await page.getByTestId("question").press("Enter");
  await expect(page.getByText("This is sent once the project is open.")).toBeVisible();
  await dowse.engine((engine, id) => engine.open(id), id);

  await expect(page.getByTestId("answer")).toHaveText(["Thrice at most.", "The clock."]);
  await chat.reaches("done");
  expect(standIn.requests[1].path).toContain("streamGenerateContent");
  expect(standIn.requests[1].text).toContain("Thrice at most.");
});

test("an answer whose project is closed is kept, and not checked against another", async ({
  chat,
  standIn,
}) => {
  const { dowse } = chat;
  await chat.configure(endpointOf(standIn, "openai-compatible"));
  standIn.reply({ text: "See shop/outbox.py:9.", stop: "wait" });
  await chat.ask(QUESTION, "running");
  await expect(chat.answer).toHaveText("See shop/outbox.py:9.");

  const id = await dowse.engine(({ project }) => project.value!.id);
  await dowse.engine((engine) => engine.open(null));
  await dowse.until(async (engine, id) => {
    const records = (name: string) => engine.records<Json>(id, name).list();
    const [latest] = (await records("conversations")).sort((a, b) => b.updatedAt - a.updatedAt);
    return (await records(`turns/${latest.id}`))[0].state === "stopped";
  }, id);
  await dowse.engine((engine, id) => engine.open(id), id);

  await expect(chat.answer).toHaveText("See shop/outbox.py:9.");
  await expect(chat.turn).toContainText("The answer is unchecked. Its project was closed first.");
  await expect(chat.turn.getByTestId("flag")).toHaveCount(0);
  await dowse.ready("semantic");
});

test("an answer leaves nothing behind in a conversation that was deleted elsewhere", async ({
  chat,
  standIn,
}) => {
  const { page, dowse } = chat;
  await chat.configure(endpointOf(standIn, "openai-compatible"));
  standIn.reply({ text: "It is tried", stop: "wait" });
  await chat.ask(QUESTION, "running");
  await expect(chat.answer).toHaveText("It is tried");
  const id = await dowse.engine(async (engine) => {
    const conversations = engine.records<Json>(engine.project.value!.id, "conversations");
    const [{ id }] = (await conversations.list()).sort((a, b) => b.updatedAt - a.updatedAt);
    await conversations.delete(id);
    return id;
  });
  await chat.button("Stop").click();

  await expect(page.getByTestId("turn")).toHaveCount(0);
  const left = await dowse.engine(
    (engine, id) => engine.records(engine.project.value!.id, `turns/${id}`).list(),
    id,
  );
  expect(left).toEqual([]);
});

test("a conversation whose first write fails is stored with its answer", async ({
  chat,
  standIn,
}) => {
  const { page, dowse } = chat;
  await chat.configure(endpointOf(standIn, "openai-compatible"));
  await dowse.engine((engine) => {
    const { records } = engine;
    const put = () => {
      engine.records = records;
      return Promise.reject(new Error("There is no room."));
    };
    engine.records = (id, name) => ({ ...records(id, name), put });
  });
  standIn.reply({ text: "It outlasts a full disk." });
  await chat.ask(QUESTION);
  await dowse.expectProblem(/could not be saved. There is no room/);

  await dowse.reload();
  await page.getByTestId("open-chat").click();
  await expect(page.getByTestId("answer")).toHaveText(["It outlasts a full disk."]);
});

test("a turn that could not be stored is stored with the next", async ({ chat, standIn }) => {
  const { page, dowse } = chat;
  await chat.configure(endpointOf(standIn, "openai-compatible"));
  await dowse.engine((engine) => {
    const { records } = engine;
    const put = () => Promise.reject(new Error("There is no room."));
    engine.records = (id, name) => ({ ...records(id, name), put });
    addEventListener("room", () => (engine.records = records));
  });
  standIn.reply({ text: "The first." }, { text: "The second." });
  await chat.ask(QUESTION);
  await page.evaluate(() => dispatchEvent(new Event("room")));
  await chat.ask("and who calls it?");

  await dowse.reload();
  await page.getByTestId("open-chat").click();
  await expect(page.getByTestId("answer")).toHaveText(["The first.", "The second."]);
});

test("records of version 1 open, and the conversation goes on", async ({ chat, standIn }) => {
  const stored = JSON.parse(
    readFileSync(new URL("fixtures/version-1.json", import.meta.url), "utf8"),
  );
  stored.conversation.endpoint.baseUrl = standIn.url("openai-compatible");
  standIn.model = stored.conversation.endpoint.model;
  await chat.configure(endpointOf(standIn, "openai-compatible"));
  await chat.dowse.engine(async (engine, { conversation, turn }) => {
    const records = (name: string) => engine.records(engine.project.value!.id, name);
    await records(`turns/${conversation.id}`).put(turn.id, turn);
    await records("conversations").put(conversation.id, conversation);
    await records("conversations").put("newer", { version: 2 });
  }, stored);

  await chat.button("Conversations").click();
  await expect(chat.page.getByText("A newer version of Dowse wrote 1 conversation")).toBeVisible();
  await chat.button(/^Kept from version 1/).click();
  await expect(chat.answer.getByRole("link")).toHaveText("shop/outbox.py:9");
  await expect(chat.turn.getByTestId("step")).toHaveText([/Searched/, /Reasoning/, /callers/]);
  await chat.ask("and who calls it?");
  expect(standIn.requests[0].text).toContain("Up to three times");
});
