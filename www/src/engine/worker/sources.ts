/** Where a project's files come from: a folder on the page's thread, or a zip. */
import type { Remote } from "comlink";
import { forEachConcurrently, mapConcurrently, remembered } from "../concurrency";
import { failure, messageOf } from "../failure";
import type { Folder } from "../folders/folder";
import { Archive, type Entry, type Overrides, type Walked, Walker } from "../wasm/engine/module";
import type { Context } from "./context";

export interface Source {
  name: string;
  walk(overrides: Overrides, signal: AbortSignal): Promise<Walked>;
  /** Each file's bytes, or only the first `most`, or why it could not be read. */
  read(paths: string[], most?: number): Promise<(Uint8Array | string)[]>;
  /** Those of `paths` that the browser would not have listed. */
  hidden(paths: string[]): Promise<string[]>;
}

const FOLDERS_AT_ONCE = 4;
/** More are no faster, and hold up the page's thread, which waits in the same queue. */
const FILES_AT_ONCE = 12;
const VANISHED = "it vanished while the folder was being read";

export function folderSource(context: Context, name: string, folder: Remote<Folder>): Source {
  const read = async (paths: string[], most?: number) =>
    mapConcurrently(await folder.files(paths), FILES_AT_ONCE, (file) => bytesOf(file, most));

  async function walk(overrides: Overrides, signal: AbortSignal): Promise<Walked> {
    const walker = new Walker(overrides);
    let seen = 0;
    const visit = async (path: string): Promise<string[]> => {
      signal.throwIfAborted();
      let entries: Entry[];
      try {
        entries = await folder.list(path);
      } catch (error) {
        walker.giveUp(path, messageOf(error));
        return [];
      }
      context.progress.show("listing", (seen += entries.length));
      for (;;) {
        const { paths, most } = walker.lacks(path, entries);
        if (paths.length === 0) break;
        (await read(paths, most)).forEach((content, place) => {
          const rulePath = paths[place] ?? "";
          if (typeof content !== "string") walker.addRuleFile(rulePath, content);
          else walker.missRuleFile(rulePath, content);
        });
      }
      return walker.visit(path, entries);
    };
    try {
      await folder.forget();
      for (let level = [""]; level.length > 0;) {
        const next: string[][] = [];
        await forEachConcurrently(
          level,
          FOLDERS_AT_ONCE,
          async (path) => void next.push(await visit(path)),
        );
        level = next.flat();
      }
    } catch (error) {
      walker.free();
      throw error;
    }
    return walker.finish();
  }

  return { name, walk, read, hidden: (paths) => folder.hidden(paths) };
}

async function bytesOf(file: File | null, most?: number): Promise<Uint8Array | string> {
  if (!file) return VANISHED;
  try {
    return new Uint8Array(await (most === undefined ? file : file.slice(0, most)).arrayBuffer());
  } catch (error) {
    const name = error instanceof DOMException ? error.name : "";
    if (name === "NotFoundError") return VANISHED;
    if (name !== "NotReadableError") return messageOf(error);
    return "it changed while the folder was being read, or may not be read";
  }
}

export function zipSource(file: File): Source {
  const archive = new Archive(file);
  return {
    name: archive.rootName() ?? file.name.replace(/\.zip$/i, ""),
    walk: (overrides) => Promise.resolve(archive.walk(overrides)),
    read: (paths, most) => Promise.resolve(paths.map((path) => archive.read(path, most))),
    hidden: () => Promise.resolve([]),
  };
}

/** Walks once for each set of overrides. */
export function walks(
  source: Source,
  signal: AbortSignal,
): (overrides: Overrides) => Promise<Walked> {
  const walk = remembered((json: string) => source.walk(JSON.parse(json) as Overrides, signal));
  return ({ include, exclude, force }) => walk(JSON.stringify({ include, exclude, force }));
}

/** Refuses a source without one file of text, and says what it has instead. */
export function nothingToIndex(name: string, skipped: { path: string; reason: string }[]): Error {
  if (skipped.length === 0) return failure("intake", `${name} is empty: there are no files in it.`);
  const examples = skipped.slice(0, 3).map(({ path, reason }) => `${path} (${reason})`);
  const more = skipped.length > 3 ? `, and ${skipped.length - 3} more` : "";
  return failure(
    "intake",
    `${name} has no text files to index. Left out: ${examples.join(", ")}${more}.`,
  );
}
