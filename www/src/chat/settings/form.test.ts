import { expect, test } from "vitest";
import { commit, connectionFrom, type EndpointForm, formFor, withBaseUrl } from "./form";

const form = (changes: Partial<EndpointForm>): EndpointForm => ({
  ...formFor(changes.provider ?? "openai-compatible"),
  baseUrl: "http://localhost:8080/v1",
  model: "m",
  ...changes,
});

test.each([
  ["openai-compatible", " localhost:8080/v1/ ", "http://localhost:8080/v1"],
  ["openai-compatible", "llm.example/v1/chat/completions", "https://llm.example/v1"],
  ["ollama", "http://127.0.0.1:11434/v1", "http://127.0.0.1:11434"],
  ["ollama", "", "http://localhost:11434"],
])("%s: %j is read as %s", (provider, baseUrl, expected) => {
  expect(connectionFrom(form({ provider, baseUrl })).baseUrl).toBe(expected);
});

test.each([
  [{ baseUrl: "" }, "base URL"],
  [{ baseUrl: "ftp://llm.example" }, "base URL"],
  [{ baseUrl: "https://llm.example/v1?key=abc" }, "no key"],
  [{ baseUrl: "https://me:abc@llm.example" }, "password"],
  [{ provider: "openai" }, "needs an API key"],
  [{ key: "abc\u200bdef" }, "character"],
  [{ model: " " }, "model"],
])("%j is refused", (changes, cause) => {
  expect(() => connectionFrom(form(changes))).toThrow(cause);
});

test.each(["from-a-later-release", "constructor"])("a stored provider %s is set aside", (id) => {
  const saved = { provider: id, baseUrl: "https://llm.example", model: "m" };
  expect(formFor(id, saved)).toMatchObject({
    provider: "ollama",
    baseUrl: "http://localhost:11434",
    model: "",
  });
});

test("a stored key does not follow the form to another address, and a typed one does", () => {
  const saved = commit(form({ key: " Bearer abc\n" }));
  expect(saved).not.toHaveProperty("key");
  const reopened = formFor(saved.provider, saved);
  expect(reopened.key).toBe("abc");
  expect(withBaseUrl(reopened, "https://other.example").key).toBe("");
  expect(withBaseUrl({ ...reopened, keyWasTyped: true }, "https://other.example").key).toBe("abc");
});
