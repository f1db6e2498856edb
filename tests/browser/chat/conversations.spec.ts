import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { type Json, startStandIn } from "../../providers/stand-in";
import { Dowse } from "../support";
import { Chat, endpointOf, expect, test } from "./support";

const QUESTION = "How are failed messages retried?";

test("an answer outlasts a double click and a rate limit, is stopped, retried and copied", async ({
  chat,
  standIn,
}) => {
  await chat.configure(endpointOf(standIn, "deepseek"));
  standIn.reply(
    { status: 429, headers: { "retry-after": "2" } },
    { text: "It is tried", stop: "wait" },
    { text: "**Three** times.", tooLong: true },
  );
  await chat.page.getByTestId("question").fill(QUESTION);
  await chat.button("Send").dblclick({ delay: 50 });
  await expect(chat.turn).toContainText(/rate limit.*tries again in \d s/);
  await expect(chat.answer).toHaveText("It is tried");
  await chat.button("Stop").click();
  await chat.reaches("stopped");

  await chat.button("Retry").click();
  await expect(chat.answer).toHaveText("Three times.");
  await expect(chat.turn).toContainText("the model ran out of tokens");
  await chat.button("Copy answer").click();
  const copied = () => chat.page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).toBe("**Three** times.");
  await chat.button("Earlier version").click();
  await expect(chat.answer).toHaveText("It is tried");
});

test("an edit while the server is down loses nothing, and goes on at a new address", async ({
  chat,
  standIn,
}) => {
  const { page, dowse } = chat;
  const [box, answers] = [page.getByTestId("question"), page.getByTestId("answer")];
  const title = page.locator(".chat-bar h2");
  await chat.configure(endpointOf(standIn, "anthropic"));
  standIn.otherwise = () => ({ reasoning: "Hm.", text: `Answer ${standIn.requests.length}` });
  for (const name of ["retry_failed", "deliver", "@every_night"])
    await chat.ask(`What is ${name}?`);
  await standIn.close();

  await box.fill("My draft");
  await chat.button("Edit question").nth(1).click();
  await chat.button("Cancel").click();
  await expect(box).toHaveValue("My draft");
  await chat.button("Edit question").first().click();
  await box.fill("What is f7?");
  await box.press("Enter");
  await expect(answers).toHaveText([/the server is down/]);
  await expect(title).toHaveText("What is f7?");

  await dowse.reload();
  await page.getByTestId("open-chat").click();
  await expect(box).toHaveValue("My draft");
  await chat.button("Earlier version").click();
  await expect(answers).toHaveText(["Answer 1", "Answer 2", "Answer 3"]);
  await expect(title).toHaveText("What is retry_failed?");
  await expect(page.getByLabel("Pinned code")).toHaveText("every_night");

  const moved = await startStandIn();
  try {
    moved.reply({ text: "A sum." }, { status: 402 }, { text: "Of rows." }, { text: "Yes." });
    await chat.configure(endpointOf(moved, "anthropic"));
    await chat.button("Later version").click();
    await chat.button("Retry").click();
    await expect(answers).toHaveText(["A sum."]);
    await expect(page.getByRole("group", { name: "Versions" })).toHaveText("Version 2 of 2");

    await chat.ask("Of what?", "failed");
    await chat.configure(endpointOf(moved, "gemini"));
    await chat.button("Retry").click();
    await expect(answers).toHaveText(["A sum.", "Of rows."]);
    await chat.reaches("done");
    await chat.configure(endpointOf(moved, "openai"));
    await chat.button("Use it here").click();
    await chat.ask("Is that all?");
    const paths = moved.requests.slice(2).map(({ path }) => path);
    expect(paths).toEqual([expect.stringContaining("streamGenerateContent"), "/responses"]);
    expect(moved.requests[3].text).toMatch(/A sum.*Of rows/);
    expect(moved.requests[3].text).not.toContain("Answer 1");
  } finally {
    await moved.close();
  }
});

test("a conversation keeps its model, reopens offline with its unfinished answer, and is renamed, exported and deleted", async ({
  chat,
  standIn,
  indexed: { site },
}) => {
  const { page, dowse } = chat;
  await dowse.offlineReady();
  await chat.configure(endpointOf(standIn, "gemini"));
  standIn.reply(
    { text: "See shop/outbox.py:9 and `made_up`." },
    { text: "It is `cut_off`", stop: "wait" },
  );
  await chat.ask(QUESTION);
  await chat.configure(endpointOf(standIn, "ollama"));
  await chat.ask("How is one mail delivered?", "running");
  await expect(chat.answer).toHaveText("It is cut_off");
  expect(standIn.requests[1].path).toContain("streamGenerateContent");

  await site.stop();
  await dowse.reload();
  await page.getByTestId("open-chat").click();
  await expect(page.getByTestId("answer")).toHaveText([/^See shop/, "It is cut_off"]);
  await chat.reaches("interrupted");
  await expect(chat.turn.getByTestId("flag")).toContainText("cut_off");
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

test("an answer whose project is closed is kept, and checked when that opens again", async ({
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
    return (await records(`turns/${latest.id}`))[0].state === "interrupted";
  }, id);
  await dowse.engine((engine, id) => engine.open(id), id);

  await expect(chat.answer).toHaveText("See shop/outbox.py:9.");
  await expect(chat.answer.getByRole("link")).toHaveText("shop/outbox.py:9");
  await expect(chat.turn).toContainText("This answer was interrupted");
  await expect(chat.turn.getByTestId("flag")).toHaveCount(0);
  await dowse.ready("semantic");
});

test("another tab follows an answer, and has it checked when the first tab crashes", async ({
  chat,
  standIn,
}) => {
  const first = new Chat(
    await new Dowse(await chat.page.context().newPage(), chat.dowse.url).visit(),
  );
  await first.configure(endpointOf(standIn, "openai-compatible"));
  await first.startConversation();
  standIn.reply({ text: "See shop/outbox.py:9.", stop: "wait" });
  await first.ask("Does it outlast a crash of retry_failed?", "running");

  await chat.button("Conversations").click();
  await chat.button(/^Does it outlast a crash/).click();
  await expect(chat.answer).toHaveText("See shop/outbox.py:9.");
  await expect(chat.turn).toContainText("not finished yet");
  const session = await first.page.context().newCDPSession(first.page);
  session.send("Page.crash").catch(() => {});
  await chat.reaches("interrupted");
  await expect(chat.answer.getByRole("link")).toHaveText("shop/outbox.py:9");
  await first.page.close();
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
    await records("conversations").put("newer", { version: 1000 });
  }, stored);

  await chat.button("Conversations").click();
  await expect(chat.page.getByText("A newer version of Dowse wrote 1 conversation")).toBeVisible();
  await chat.button(/^Kept from version 1/).click();
  await expect(chat.answer.getByRole("link")).toHaveText("shop/outbox.py:9");
  await expect(chat.turn.getByTestId("step")).toHaveText([/Searched/, /Reasoning/, /callers/]);
  await chat.ask("and who calls it?");
  expect(standIn.requests[0].text).toMatch(/Up to three times.*retry_failed \[pinned\]/);
  await expect(chat.page.getByTestId("turn")).toHaveCount(2);
});
