/** Reads a `.dowse` file: a dropped one, one at an address, or the sample. */
import { fetchBytes, looksLikeHtml, UNREACHABLE } from "../downloads/checked-download";
import type { Downloads } from "../downloads/downloads";
import { failure, messageOf } from "../failure";
import type { ExportInput } from "../protocol";
import type { ExportReader } from "../wasm/engine/module";

/** The engine holds the file and the index at once, in at most 4 GB. */
const MOST_BYTES = 1 << 30;

export function exportReader(input: ExportInput, downloads: Downloads): ExportReader {
  switch (input.kind) {
    case "sample":
      return {
        // A new sample is a new project, so that the conversations about the old one still fit.
        sampleId: `sample-${downloads.describe("sample").sha256.slice(0, 16)}`,
        read: (downloaded) => downloads.get("sample", downloaded),
      };
    case "export":
      return { read: () => readFile(input.file) };
    case "url":
      return { read: (downloaded, signal) => download(input.url, downloaded, signal) };
  }
}

async function readFile(file: File): Promise<Uint8Array> {
  if (file.size > MOST_BYTES) throw tooLarge();
  return new Uint8Array(await file.arrayBuffer());
}

async function download(
  url: string,
  downloaded: (done: number, total?: number) => void,
  signal: AbortSignal,
) {
  const refuse = (cause: string) => failure("import", `Could not download ${url}: ${cause}.`);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw refuse("it is not an http or https address");
  }
  const excess = tooLarge();
  const onProgress = (done: number, total: number | null) => {
    if ((total ?? done) > MOST_BYTES) throw excess;
    downloaded(done, total ?? undefined);
  };
  const options = { limit: MOST_BYTES, onProgress, signal };
  const bytes = await fetchBytes(new URL(url), options).catch((error) => {
    if (error === excess) throw error;
    const clause = messageOf(error);
    // A browser does not tell a server that is down from one that refuses this site.
    const mayBeRefused = clause === UNREACHABLE && new URL(url).origin !== location.origin;
    const advice = mayBeRefused
      ? "Check the address and the connection. Its server must also allow requests from other sites (CORS)"
      : "Check the address, or try again";
    throw refuse(`${clause}. ${advice}`);
  });
  if (looksLikeHtml(bytes)) throw refuse("it is a web page. Use the address of the file itself");
  return bytes;
}

function tooLarge(): Error {
  const what = "This index is larger than 1 GiB, the most that the page opens.";
  return failure("import", `${what} The dowse command has no such limit.`);
}
