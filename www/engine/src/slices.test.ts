import { expect, test } from "vitest";
import { joined, sliced } from "./slices";

test.each([0, 2000, 2001, 6000])("a list of %i arrives whole and in order", async (length) => {
  const rows = Array.from({ length }, (_, at) => ({ path: `"${at}"\n😀` }));
  expect(await joined(structuredClone(sliced(rows)))).toEqual(rows);
});

test.each([null, undefined, "text", { hits: [] }])("%j crosses as it is", async (answer) => {
  expect(await joined(sliced(answer))).toBe(answer);
});
