import { expect, test } from "vitest";
import { withoutFilter } from "./suggestions";

test("a filter is removed as a whole word only", () => {
  expect(withoutFilter("lang:c retry lang:cpp", "lang:c")).toBe("retry lang:cpp");
});
