import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DIST, expect, test } from "../support";
import { contents, SMALL } from "./projects";

test("an ONNX model of the user's is checked, stored and used", async ({ dowse, site, folder }) => {
  const download = (name: string) =>
    `downloads/${readdirSync(join(DIST, "downloads")).find((file) => file.startsWith(name))}`;
  const add = (urls: Record<string, string>) =>
    dowse.engine(async (engine, urls) => {
      const read = async ([name, url]: string[]) =>
        new File([await (await fetch(url)).blob()], name);
      return engine.addOnnxModel(await Promise.all(Object.entries(urls).map(read)));
    }, urls);
  const [model, tokenizer] = [download("model"), download("tokenizer")];
  await dowse.index(folder("shop", SMALL));
  const builtIn = await contents(dowse);

  await expect(add({ "mine.onnx": model })).rejects.toThrow(/tokenizer\.json is missing/);
  await expect(add({ "mine.onnx": "index.html", "tokenizer.json": tokenizer })).rejects.toThrow(
    /could not be run/,
  );
  const embedder = await add({ "mine.onnx": model, "tokenizer.json": tokenizer });
  await dowse.settle(() =>
    dowse.engine((engine, embedder) => engine.configure({ embedder }), embedder),
  );

  await dowse.page.evaluate(() => caches.delete(`dowse-downloads:${new URL("./", location.href)}`));
  site.intercept(/downloads\/model/, (response) => response.writeHead(404).end());
  await dowse.reload();
  expect(await dowse.engine(({ status }) => status.value)).toMatchObject({
    ready: "semantic",
    embedder: expect.stringMatching(/^onnx:/),
  });
  expect(await contents(dowse)).toEqual(builtIn);
});
