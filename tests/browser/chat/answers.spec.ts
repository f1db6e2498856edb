import { call, endpointOf, expect, SECRET, test } from "./support";

const QUESTION = "How are failed messages retried?";

test.beforeEach(({ chat, standIn }) => chat.configure(endpointOf(standIn, "openai-compatible")));

test("citations, quotes and names are checked", async ({ chat, standIn }) => {
  const quote = "for message in messages:\n    if message.attempts < 3:";
  const text = [
    "`retry_failed` loops (`shop/outbox.py:8-10`):",
    `\`\`\`python\n${quote}\n\`\`\``,
    "See also shop/backoff.py:3, [the notes](NOTES.md#L200) and `retry_with_jitter`.",
    `\`\`\`python\ndef retry_failed(messages):\n    sleep(2)\n\`\`\``,
  ];
  standIn.reply({ text: text.join("\n\n") });
  await chat.ask(QUESTION);

  await expect(chat.turn.getByTestId("flag")).toHaveText([
    "shop/backoff.py:3 cites a file that is not in the project.",
    "NOTES.md#L200 cites lines that the model was not given.",
    "retry_with_jitter appears nowhere in the project.",
    "Quoted code differs from shop/outbox.py:6-11.",
  ]);
  await expect(chat.answer.locator("figcaption")).toHaveText([/^Matches/, /^Differs/]);
  const sources = chat.turn.getByTestId("sources");
  await expect(sources.getByRole("link")).toHaveText([/^shop\/outbox.py:/]);
  await chat.button(/more that the model was given$/, sources).click();
  await expect(sources).toContainText("shop/mailer.py");
  const citations = chat.answer.locator("p").getByRole("link");
  await expect(citations).toHaveText(["shop/outbox.py:8-10"]);
  await citations.click();
  await expect(chat.page).toHaveURL(/file=shop\/outbox.py&lines=8-10/);
});

test("an answer that breaks off is not flagged for its unfinished end", async ({
  chat,
  standIn,
}) => {
  const text = "See shop/backoff.py:3.\n\n```python\nfor message in messages:\n    if message.att";
  standIn.reply({ text, tooLong: true });
  await chat.ask(QUESTION);
  await expect(chat.answer.locator("figcaption")).toHaveText(/^Matches/);
  await expect(chat.turn.getByTestId("flag")).toHaveText([/^shop\/backoff.py:3/]);

  standIn.reply({ text: "See shop/backoff.py:3 and shop/outbox.p", tooLong: true });
  await chat.ask(QUESTION);
  await expect(chat.turn.getByTestId("flag")).toHaveText([/^shop\/backoff.py:3/]);
  await expect(chat.turn.getByTestId("sources")).toContainText("No citation passed the check");
});

test("each form of citation opens its own lines", async ({ chat, standIn }) => {
  const text = [
    "It loops at lines 8-9 of `outbox.py` and returns at [the end](shop/outbox.py#L11).",
    "See shop/outbox.py:6,9-10 and `mailer.py`.",
  ];
  standIn.reply({ text: text.join("\n\n") });
  await chat.ask("Explain @shop/outbox.py");

  const targets = {
    "lines 8-9": /file=shop\/outbox.py&lines=8-9/,
    "shop/outbox.py#L11": /file=shop\/outbox.py&lines=11/,
    "shop/outbox.py:6": /file=shop\/outbox.py&lines=6/,
    "9-10": /file=shop\/outbox.py&lines=9-10/,
    "mailer.py": /file=shop\/mailer.py(?!&lines)/,
  };
  const links = chat.answer.getByRole("link");
  await expect(links).toHaveText(Object.keys(targets));
  for (const [at, target] of Object.values(targets).entries()) {
    await expect(links.nth(at)).toHaveAttribute("href", target);
  }
  await expect(chat.turn.getByTestId("flag")).toHaveCount(0);
});

test("only what the model invents is flagged, and only where it claims it", async ({
  chat,
  standIn,
}) => {
  standIn.reply({ text: "`send_later` is yours. You could add a `pause_between` helper." });
  await chat.ask("Can my send_later use @shop/outbox.py?");
  await expect(chat.turn.getByTestId("flag")).toHaveCount(0);

  const text = [
    "`send_later` calls `pause_between`. There is no `drop_all`.",
    "`drop_all` runs `Courier.deliver(message)` if `message.attempts < 5` (shop/outbox.py:9).",
  ];
  standIn.reply({ text: text.join("\n\n") });
  await chat.ask("And then, in @shop/outbox.py?");
  const flags = ["drop_all", "Courier.deliver", "message.attempts < 5"];
  await expect(chat.answer.locator(".chat-flag")).toHaveText(flags);
  await expect(chat.turn.getByTestId("flag")).toHaveCount(flags.length);
});

test("a model's HTML stays text, and its images are not loaded", async ({ chat, standIn }) => {
  const markup = `<img src="${chat.dowse.url}a.png" onerror="alert(1)"> <script>alert(2)</script>`;
  const links = `![b](${chat.dowse.url}b.png) [c](javascript:alert(3)) [docs](${chat.dowse.url}d)`;
  standIn.reply({ text: `${markup.replace(chat.dowse.url, "")}\n\n${links}` });
  await chat.ask(QUESTION);
  await expect(chat.answer).toContainText("<script>alert(2)</script>");
  await expect(chat.answer.locator("img, script")).toHaveCount(0);
  await expect(chat.answer.getByRole("link")).toHaveText([`${chat.dowse.url}d`]);
});

test("What was sent is the exact request, with secrets masked", async ({ chat, standIn }) => {
  await chat.ask(`Is password = "${SECRET}" the SMTP_PASSWORD in @shop/outbox.py?`);
  await chat.button("What was sent").click();
  await chat.button("Exact").click();
  const sent = standIn.requests[0].text;
  expect(await chat.dialog.locator("pre").textContent()).toBe(sent);
  expect(sent).toContain('3|SMTP_PASSWORD = \\"[REDACTED]\\"');
  expect(sent).not.toContain(SECRET);
});

test("a question in Portuguese is searched in English", async ({ chat, standIn }) => {
  const question = "Como as mensagens que falharam são reenviadas?";
  standIn.reply({ text: QUESTION }, { text: "Até três vezes." });
  await chat.ask(question);
  await expect(chat.turn.getByTestId("step")).toContainText(QUESTION);
  await expect(chat.answer).toHaveText("Até três vezes.");
  const prompt = standIn.requests[1].body.messages.at(-1).content;
  expect(prompt).toContain("message.attempts < 3");
  expect(prompt).toContain(question);
});

test("broken arguments go back to the model, and an endless loop is ended", async ({
  chat,
  standIn,
}) => {
  standIn.reply(call("read", '{"target": "shop/'), call("delete_file", {}));
  standIn.otherwise = ({ body }) =>
    body.tools ? call("read", { target: "shop/prices.py" }) : { text: "See shop/prices.py:2." };
  await chat.ask(QUESTION);
  await expect(chat.turn.getByTestId("step").nth(1)).toContainText("broken arguments");
  await expect(chat.turn.getByTestId("step").nth(2)).toContainText("failed");
  await expect(chat.turn).toContainText("reached the limit");
  await expect(chat.answer.getByRole("link")).toHaveText("shop/prices.py:2");
  expect(standIn.requests).toHaveLength(9);
  expect(standIn.requests[1].text).toContain("not a valid JSON object");
  expect(standIn.requests[8].text).toContain("sum(row[2] for row in rows)");
});

test("a model that refuses tools answers from Dowse's own search", async ({ chat, standIn }) => {
  standIn.otherwise = ({ body }) =>
    body.tools ? { status: 400, error: "model does not support tools" } : { text: "Thrice." };
  await chat.ask(QUESTION);
  await expect(chat.turn).toContainText("does not take tools");
  await expect(chat.answer).toHaveText("Thrice.");
  expect(standIn.requests[1].text).toContain("message.attempts < 3");
  await chat.ask("How is one mail delivered?");
  expect(standIn.requests).toHaveLength(3);
});
