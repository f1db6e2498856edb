import { expect, test } from "vitest";
import { wholeWord, withoutFilter } from "./suggestions";

test.each([
  ["send", "/\\bsend\\b/"],
  ["empty?", "/\\bempty\\?/"],
  ["$scope", "/\\$scope\\b/"],
  ["größe", "/\\bgröße\\b/"],
])("the mentions of %s", (name, query) => {
  expect(wholeWord(name)).toBe(query);
});

test("a filter is removed as a whole word only", () => {
  expect(withoutFilter("lang:c retry lang:cpp", "lang:c")).toBe("retry lang:cpp");
});
