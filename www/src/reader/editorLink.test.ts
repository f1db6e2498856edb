import { expect, test } from "vitest";
import { editorLink } from "./editorLink";

test.each([
  ["vscode", "/home/me/shop/", "vscode://file/home/me/shop/src/a%20%231.py:7"],
  ["cursor", '"C:\\My code\\shop"', "cursor://file/C:/My%20code/shop/src/a%20%231.py:7"],
  ["idea", "/shop", "idea://open?file=%2Fshop%2Fsrc%2Fa%20%231.py&line=7"],
] as const)("%s opens a file under %s", (editor, root, link) => {
  expect(editorLink(editor, root, "src/a #1.py", 7)).toBe(link);
});
