import { expect, test } from "vitest";
import { claimsOf } from "./claims";
import { turn } from "./test-turns";

test.each([
  ["It is at a.go:48", "It is at "],
  ["It is at a.go:476-", "It is at "],
  ["It calls `db.Crea", "It calls "],
  ["```go\nif late {\nreturn impart.HTTPErr", "```go\nif late {\n"],
  ["```go\nreturn nil\n``", "```go\nreturn nil\n"],
  ["```go\nreturn nil\n```", "```go\nreturn nil\n```"],
  ["It calls `made_up`", "It calls `made_up`"],
  ["It is at a.go:48.", "It is at a.go:48."],
])("an answer that broke off as %j is checked as %j", (answer, claims) => {
  const failure = { cause: "dropped" as const, message: "Cut." };
  expect(claimsOf(turn("q", answer, { state: "interrupted" }))).toBe(claims);
  expect(claimsOf(turn("q", answer, { state: "failed", failure }))).toBe(claims);
  expect(claimsOf(turn("q", answer, { cut: "Out of tokens." }))).toBe(claims);
  expect(claimsOf(turn("q", answer))).toBe(answer);
});
