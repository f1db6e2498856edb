/** A copy of the large project, and the edits that are made to it. */
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { indexedFiles, LARGE, sample } from "./corpus";

/** By a file's ending: a function that calls another. */
const FUNCTIONS: Record<string, (name: string, callee: string) => string> = {
  ".c": (name, callee) => `int ${name}(void)\n{\n\treturn ${callee}();\n}\n`,
  ".py": (name, callee) => `def ${name}():\n    return ${callee}()\n`,
  ".rs": (name, callee) => `fn ${name}() {\n    ${callee}();\n}\n`,
  ".ts": (name, callee) => `function ${name}() {\n  ${callee}();\n}\n`,
};

export class LargeProject {
  readonly folder: string;
  /** The file that is edited, and the function in it that all added ones call. */
  readonly path: string;
  readonly callee = "called_by_the_benchmark";
  #edits = 0;

  constructor(scratch: string) {
    this.folder = join(scratch, "large");
    const files = indexedFiles(LARGE).map(({ path }) => path);
    for (const path of files) cpSync(join(LARGE, path), join(this.folder, path));
    const [path] = sample(files.filter((path) => extname(path) in FUNCTIONS), 1);
    if (!path) throw new Error(`${LARGE} needs a file that ends in ${Object.keys(FUNCTIONS).join(" or ")}.`);
    this.path = path;
    this.#append(this.callee, "abort");
  }

  /** Returns its name. */
  addFunction(): string {
    const name = `added_for_the_benchmark_${++this.#edits}`;
    this.#append(name, this.callee);
    return name;
  }

  /** Changes the file without moving any name in it. */
  addSpace(): void {
    this.#edit((text) => text.replace(/\n$/, " \n"));
  }

  #append(name: string, callee: string): void {
    this.#edit((text) => `${text}\n${FUNCTIONS[extname(this.path)](name, callee)}`);
  }

  #edit(change: (text: string) => string): void {
    const file = join(this.folder, this.path);
    writeFileSync(file, change(readFileSync(file, "utf8").replaceAll("\r\n", "\n")));
  }
}
