import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { StandIn } from "../../providers/stand-in";
import { DIST, type Dowse } from "../support";
import { type Chat, endpointOf, expect, SECRET, test } from "./support";

/** The form and then the engine probe a new model, and two more requests calibrate it. */
const PROBES = 4;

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
    text: text.includes("f7")
      ? "Sure! Computes the sales tax of an invoice. It is neat."
      : "Runs daily.",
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
  await dowse.expectFirstHit("the sales tax on a bill", "shop/prices.py");
  // The next test shares this page, and its endpoint would be sent the query too.
  await dowse.page.getByTestId("search-input").clear();
  expect(standIn.requests).toHaveLength(5);
  expect(JSON.stringify(standIn.requests)).not.toContain(SECRET);
});

test("summaries can be read, redone and removed", async ({ chat, standIn }) => {
  const { dialog, page } = chat;
  const rows = page.getByTestId("summary");
  await removeSummaries(chat);
  standIn.otherwise = () => ({ text: "Sure! Does the first thing." });
  await startSummaries(chat, standIn);
  await dialog.getByText("Written summaries (2)").click();
  await expect(rows).toHaveText([/every_night.*clock.py:4Does the first thing/, /f7/]);

  // A reply without a sentence replaces nothing.
  for (const [text, kept] of [
    ["Sure!", "first"],
    ["Does the second thing.", "second"],
  ]) {
    standIn.reply({ text });
    const before = standIn.requests.length;
    await chat.button("Redo the summary of f7").click();
    await chat.fill(endpointOf(standIn, "ollama"), "summary-");
    await chat.button("Send and summarise").click();
    await expect.poll(() => standIn.requests.length).toBe(before + 1);
    await expect(dialog).toContainText("Every function has a doc or a summary.");
    await expect(rows).toHaveText([/first/, new RegExp(kept)]);
  }
  expect(JSON.stringify(standIn.requests)).not.toContain(SECRET);

  await chat.button("Remove the summary of f7").click();
  await expect(rows).toHaveText([/every_night/]);
  await expect(chat.button("Summarise 1 function…")).toBeVisible();
  await chat.button("Remove all…").click();
  await chat.button("Remove").click();
  await expect(chat.button("Summarise 2 functions…")).toBeVisible();
});

test("a summary outlasts a reload at once, and a pause shows outside the settings", async ({
  chat,
  standIn,
}) => {
  await removeSummaries(chat);
  standIn.reply({ text: "Runs daily." }, { stop: "wait" }, { status: 401 }, { text: "Adds tax." });
  await startSummaries(chat, standIn);
  await expect.poll(() => standIn.requests.length).toBe(2);
  await chat.dowse.reload();

  const alert = chat.page.getByRole("main").getByRole("alert");
  await expect(alert).toContainText(/Summaries are paused.*rejected the API key/);
  await chat.button("Retry", alert).click();
  await chat.dowse.until(async (engine) => (await engine.query.summaryUpload()).texts === 0);
  await expect(alert).toBeHidden();
  const [first, ...later] = standIn.requests.map(({ text }) => text);
  expect(later).toHaveLength(3);
  expect(later).not.toContain(first);
});

/** The tests share a project. */
function removeSummaries({ dowse }: Chat): Promise<void> {
  return dowse.engine((engine) => engine.removeSummaries(engine.project.value!.id));
}

async function startSummaries(chat: Chat, standIn: StandIn): Promise<void> {
  await chat.openSettings("Models");
  await chat.button(/^Summarise/).click();
  await chat.fill(endpointOf(standIn, "ollama"), "summary-");
  await chat.button("Send and summarise").click();
}

test("an endpoint embeds in batches, retries and pauses, and search does without it", async ({
  chat,
  standIn,
}) => {
  const { dowse, dialog, page } = chat;
  const endpoint = endpointOf(standIn, "openai-compatible");
  const batches = () =>
    standIn.embeddingRequests
      .slice(PROBES)
      .map(({ body }) => body.input as string[])
      .filter((texts) => texts.length > 1);
  await chat.openSettings("Models");
  await chat.button("Endpoint").click();
  await chat.fill(endpoint, "embedder-");
  await expect(dialog).toContainText(/This sends \d+ texts/);
  const promised = Number(/This sends (\d+)/.exec(await dialog.innerText())?.[1]);
  expect(standIn.embeddingRequests).toEqual([]);

  standIn.reply(...Array(PROBES).fill({}), { status: 429, headers: { "retry-after": "1" } });
  standIn.otherwise = () => ({ stop: "wait" });
  await chat.button("Send and embed").click();
  const isRetried = () => batches().filter(([first]) => first === batches()[0][0]).length > 1;
  await expect.poll(isRetried).toBe(true);
  await chat.button("Close", dialog).click();
  await chat.button("Cancel").click();
  await expect(chat.button("Resume")).toBeVisible();
  standIn.otherwise = () => ({});
  await chat.button("Resume").click();
  await usesEmbedder(dowse, "remote:");
  expect(Math.max(...batches().map((texts) => texts.length))).toBe(32);
  expect(new Set(batches().flat()).size).toBe(promised);
  expect(JSON.stringify(batches())).not.toContain(SECRET);

  standIn.dimensions = 128;
  await chat.openSettings("Models");
  await chat.button("Send and embed").click();
  await expect(dialog).toContainText("is not the model that this project knows by that name");
  await chat.button("Close", dialog).click();

  await standIn.close();
  await dowse.expectFirstHit("send the failed messages again", "shop/outbox.py");
  await expect(page.getByText(/keywords.*cannot be reached/)).toBeVisible();
});

test("an ONNX model comes from a folder, and the built-in one comes back", async ({
  chat,
  folder,
}) => {
  const { dowse, dialog, page } = chat;
  const downloads = join(DIST, "downloads");
  const file = (name: string) =>
    readFileSync(
      join(
        downloads,
        readdirSync(downloads).find((file) => file.startsWith(name))!,
      ),
    );
  const files = { "onnx/model.onnx": file("model"), "tokenizer.json": file("tokenizer") };
  await chat.openSettings("Models");
  await chat.button("ONNX folder").click();
  await page.getByTestId("onnx-folder").setInputFiles(folder("empty", { "README.md": "A model" }));
  await expect(dialog).toContainText("an .onnx file is missing");
  await page.getByTestId("onnx-folder").setInputFiles(folder("my-model", files));
  await expect(dialog).toContainText("Now using my-model");
  await usesEmbedder(dowse, "onnx:");

  await chat.button("Built in").click();
  await chat.button("Use the built-in model").click();
  await expect(dialog).toContainText("uses all-MiniLM-L6-v2");
  await dowse.ready("semantic");
});

/** Waits until the whole project is embedded by an embedder of this kind. */
function usesEmbedder(dowse: Dowse, kind: string): Promise<void> {
  return dowse.until(
    ({ status: { value } }, kind) => value?.embedder.startsWith(kind) && value.ready === "semantic",
    kind,
  );
}
