import { endpointOf, expect, SECRET, test } from "./support";

test("summaries say their size, retry, pause, outlast a reload and join the card", async ({
  chat,
  standIn,
}) => {
  const { dowse, dialog } = chat;
  await chat.openSettings("Models");
  await chat.button("Summarise 2 functions…").click();
  await chat.fill(endpointOf(standIn, "ollama"), "summary-");
  await expect(dialog).toContainText(/sends the code of 2 functions \(about \d+ tokens\)/);
  expect(standIn.requests).toEqual([]);

  standIn.otherwise = ({ text }) => ({
    text: text.includes("f7") ? "Computes the sales tax of an invoice. It is neat." : "Runs daily.",
  });
  const busy = { status: 429, headers: { "retry-after": "1" } };
  standIn.reply(busy, { stop: "wait" }, { stop: "wait" });
  await chat.button("Send and summarise").click();
  await expect.poll(() => standIn.requests.length).toBe(2);
  await chat.button("Pause").click();
  await expect(dialog).toContainText("Paused at 0 of 2");
  await chat.button("Resume", dialog).click();
  await expect.poll(() => standIn.requests.length).toBe(3);

  await dowse.reload();
  await dowse.until(async (engine) => (await engine.query.summaryUpload()).texts === 0);
  await dowse.expectFirstHit("how much VAT is owed on a bill", "shop/prices.py");
  expect(standIn.requests).toHaveLength(5);
  expect(JSON.stringify(standIn.requests)).not.toContain(SECRET);
});

test("an endpoint embeds in batches of 20, and search does without it when it is down", async ({
  chat,
  standIn,
}) => {
  const { dowse, dialog, page } = chat;
  const embedder = () => dowse.engine((engine) => engine.status.value?.embedder);
  const builtIn = await embedder();
  await chat.openSettings("Models");
  await chat.button("Endpoint").click();
  await chat.fill(endpointOf(standIn, "openai-compatible"), "embedder-");
  await expect(dialog).toContainText(/This sends \d+ texts/);
  const promised = Number(/This sends (\d+)/.exec(await dialog.innerText())?.[1]);
  expect(standIn.embeddingRequests).toEqual([]);

  await chat.button("Send and embed").click();
  await expect.poll(embedder).not.toBe(builtIn);
  await dowse.until((engine) => engine.status.value?.ready === "semantic");
  const [, ...batches] = standIn.embeddingRequests.map(({ body }) => body.input as string[]);
  expect(Math.max(...batches.map((texts) => texts.length))).toBe(20);
  expect(batches.filter((texts) => texts.length > 1).flat()).toHaveLength(promised);
  expect(JSON.stringify(batches)).not.toContain(SECRET);
  await chat.button("Close", dialog).click();

  await standIn.close();
  await dowse.expectFirstHit("send the failed messages again", "shop/outbox.py");
  await expect(page.getByText(/keywords/).first()).toBeVisible();

  await chat.openSettings("Models");
  await chat.button("Built in").click();
  await chat.button("Use the built-in model").click();
  await expect.poll(embedder).toBe(builtIn);
  await dowse.ready("semantic");
});
