import type { Json } from "../../providers/stand-in";
import { call, endpointOf, expect, test } from "./support";

const DEFAULT_BUDGET = 24_000;
/** The history has room for six answers of this length, and not for seven. */
const PADDING = "The keeper winds the gears. ".repeat(190);
const PIN = "shop/prices.py:1-2 [pinned]";
const cited = (name: string) => `${name} [cited earlier]`;

/** Each question, the place that its answer cites, and what its request must hold. */
const TURNS: [question: string, cites: string, holds: string[]][] = [
  ["How are failed messages retried?", "shop/outbox.py:9", [PIN, "message.attempts < 3"]],
  ["Explain that in simpler terms please, step by step", "", [PIN, cited("retry_failed")]],
  ["What error does the user see in that case?", "", [PIN, cited("retry_failed")]],
  ["Thanks.\nWho calls it?", "shop/outbox.py:6", [PIN, cited("retry_failed"), "every_night"]],
  ["Is there a lighthouse keeper?", "", [PIN, cited("retry_failed"), "trims the wick"]],
  ["Is @delivr or @deliver used?", "shop/mailer.py:3", [PIN, "deliver [pinned]"]],
  ["Why?", "", [PIN, "deliver [pinned]"]],
  ["Go on", "", [cited("deliver")]],
  ["What does every_night do?", "shop/clock.py:5", [cited("deliver"), "store.stuck()"]],
  ["And is that safe?", "", [cited("every_night"), cited("deliver")]],
];

test("ten turns at the default budget keep their pins, their subject and their start", async ({
  chat,
  standIn,
}) => {
  const { page } = chat;
  const chips = page.getByLabel("Pinned code").getByRole("listitem");
  await chat.configure(endpointOf(standIn, "anthropic"), "");
  await page.getByTestId("question").fill("@pric");
  await page
    .getByRole("option", { name: /prices\.py/ })
    .first()
    .click();
  const mention = await page.getByTestId("question").inputValue();

  const firstRequests: Json[] = [];
  for (const [at, [question, cites, holds]] of TURNS.entries()) {
    if (at === 7) {
      await expect(chips).toHaveText(["shop/prices.py", "deliver"]);
      await chat.button("Unpin shop/prices.py").click();
      await chat.button("Unpin deliver").click();
    }
    if (at === 3) standIn.reply(call("references", { target: "retry_failed" }));
    if (at === 4) standIn.reply(call("read", { target: "NOTES.md", budget: 90_000 }));
    standIn.reply({ reasoning: "Think.", text: `Answer ${at}. ${cites} ${PADDING}` });
    const before = standIn.requests.length;
    await chat.ask(at === 0 ? `${question} ${mention}` : question);

    const { body } = standIn.requests[before];
    firstRequests.push(body);
    const prompt: string = body.messages.at(-1).content[0].text;
    for (const text of holds) expect(prompt, question).toContain(text);
    if (at >= 7) expect(prompt).not.toContain("[pinned]");
    if (at === 5) await expect(chat.turn).toContainText("@delivr pins nothing.");
    await expect(chat.turn).toContainText(/\d in · \d+ out tokens · [\d,]+ cached/);
  }
  await expect(page.getByTestId("flag")).toHaveCount(0);
  await expect(page.locator(".chat-note")).toHaveText([
    /@delivr/,
    ...TURNS.slice(7).map(() => /^History was trimmed.*the first \d turns/),
  ]);

  const textsOf = ({ system, tools, messages }: Json): string[] => [
    system[0].text,
    JSON.stringify(tools),
    ...messages.flatMap((message: Json) =>
      message.content.map((block: Json) => block.text ?? block.thinking ?? block.content ?? ""),
    ),
  ];
  const starts = firstRequests.map((body) => textsOf(body).slice(0, -1).join("\n"));
  const changes = starts.flatMap((start, at) => (start.startsWith(starts[at - 1] ?? "") ? [] : at));
  expect(changes, "only trimming changes the start").toEqual([7]);

  const names = (tools: Json[]) => tools.map(({ name }) => name);
  const ofAgents = names(await chat.dowse.engine(({ query }) => query.tools()));
  expect(ofAgents).toEqual(expect.arrayContaining(["references", "routes"]));
  for (const { body } of standIn.requests) {
    expect(names(body.tools)).toEqual(ofAgents);
    const counts = await chat.dowse.engine((e, all) => e.query.countTokens(all), textsOf(body));
    expect(counts.reduce((sum, count) => sum + count)).toBeLessThanOrEqual(DEFAULT_BUDGET);
  }
  await chat.button("What was sent", chat.turn).click();
  await expect(page.getByTestId("budget-split")).toContainText("of 24,000 tokens");
});
