import { marked } from "marked";
import { expect, test } from "vitest";
import { markdownFile } from "./export";
import { citing, turn } from "./test-turns";
import type { Conversation } from "./types";

const CONVERSATION: Conversation = {
  version: 1,
  id: "1",
  title: "Retries: <b>why</b>?",
  createdAt: 0,
  updatedAt: 0,
  endpoint: { provider: "ollama", baseUrl: "http://localhost:11434", model: "small" },
};

/** The exported file, as a Markdown viewer would show it. */
async function displayed(...answers: string[]): Promise<string> {
  const turns = answers.map((text) => turn("Is <i>this</i> it?", text));
  return marked(await markdownFile(CONVERSATION, turns).text());
}

test("tags and images stay text, and code stays as it was", async () => {
  const html = await displayed(
    '<img src="a.png"> ![b](b.png) `Vec<T>`\n\n```rs\nvec![Box<T>]\n```',
  );
  expect(html).not.toMatch(/<(img|b|i)[ >]/);
  expect(html).toContain("<code>Vec&lt;T&gt;</code>");
  expect(html).toContain("vec![Box&lt;T&gt;]");
});

test.each([
  "    ```\n<img src=a.png>",
  "- ```\n  code\n  ```\n\n![a](a.png)",
  "``a <img src=a.png> b`",
])("what only looks like code hides no image: %j", async (answer) => {
  const html = await displayed(answer, "**Next**");
  expect(html).not.toContain("<img");
  expect(html).toContain("a.png");
  expect(html).toContain("<strong>Next</strong>");
});

test("an answer that stops inside a code block does not swallow the next", async () => {
  expect(await displayed("```py\nx = ", "**Next**")).toContain("<strong>Next</strong>");
});

test("pins, cut answers and other models are told, and only the cited sources", async () => {
  const uncited = { path: "b.py", start_line: 1, end_line: 9, name: "b", form: "code" as const };
  const search = { query: "", sources: [uncited], shown: [], mentions: ["send"] };
  const endpoint = { ...CONVERSATION.endpoint, model: "large" };
  const turns = [
    turn("Why?", "See a.py:3", { pins: ["a.py"], search, cut: "Cut off.", ...citing("a.py", 3) }),
    turn("And?", "Then", { state: "interrupted", endpoint }),
  ];
  const blocks = (await markdownFile(CONVERSATION, turns).text()).trim().split("\n\n");
  expect(blocks.slice(3)).toEqual([
    "> Why?",
    "Pinned: a.py, send",
    "## Answer",
    "See a.py:3",
    "**Cut off.**",
    "Checked sources: a.py:3",
    "## Question",
    "> And?",
    "## Answer by Ollama, large",
    "Then",
    expect.stringContaining("was interrupted"),
    "**This answer has not been checked.**",
  ]);
});
