import { marked } from "marked";
import { expect, test } from "vitest";
import { markdownFile } from "./export";
import type { Conversation, Turn } from "./types";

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
  const turns = answers.map((text, at): Turn => {
    const steps = [{ parts: [{ type: "text" as const, text }], results: [] }];
    const question = "Is <i>this</i> it?";
    return {
      version: 1,
      id: `${at}`,
      askedAt: at,
      question,
      pins: [],
      state: "done",
      steps,
      notices: [],
    };
  });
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
