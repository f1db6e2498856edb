/** Projects that arrive as a `.dowse` file: dropped, from an address, or as the sample. */
import { unlessAborted } from "../concurrency";
import { failure, messageOf } from "../failure";
import { fetchBytes, looksLikeHtml } from "../offline/checked-download";
import type { Offer } from "../protocol";
import { ProjectIndex } from "../wasm/engine/module";
import type { Context } from "./context";
import { choiceOf } from "./embedders";
import { OpenProject } from "./open-project";
import { rebuild } from "./parsing";
import { newRecord } from "./project-record";

export type PortableOffer = Extract<Offer, { kind: "export" | "url" | "sample" }>;

/** The engine holds the file and the index at once, in at most 4 GB. */
const MOST_BYTES = 1 << 30;

/** A new sample is a new project, so that the conversations about the old one still fit theirs. */
export function sampleId({ downloads }: Context): string {
  return `sample-${downloads.describe("sample").sha256.slice(0, 16)}`;
}

/** The project is not stored yet. */
export async function readPortable(context: Context, offer: PortableOffer, signal: AbortSignal) {
  context.progress.show(offer.kind === "export" ? "opening" : "downloading");
  const bytes = await bytesOf(context, offer, signal);
  const imported = ProjectIndex.fromExport(bytes);
  const [name, index] = [imported.name(), imported.intoIndex()];
  await rebuild(context, index, signal);
  const { mode, embedder } = index.status();
  const record = { ...newRecord(name || "Imported index", choiceOf(embedder)), ownMode: mode };
  if (offer.kind === "sample")
    Object.assign(record, { id: sampleId(context), name: "Dowse", sourceName: "" });
  return new OpenProject(context, record, index, false);
}

async function bytesOf(context: Context, offer: PortableOffer, signal: AbortSignal) {
  const tooLarge = failure(
    "import",
    "This index is larger than 1 GiB, the most that the page opens. The dowse command has no such limit.",
  );
  if (offer.kind === "sample") return unlessAborted(context.downloads.get("sample"), signal);
  if (offer.kind === "export") {
    if (offer.file.size > MOST_BYTES) throw tooLarge;
    return new Uint8Array(await offer.file.arrayBuffer());
  }
  const refuse = (cause: string) => failure("import", `Could not download ${offer.url}: ${cause}.`);
  if (!/^https?:\/\//i.test(offer.url) || !URL.canParse(offer.url)) {
    throw refuse("it is not an http or https address");
  }
  const onProgress = (done: number, total: number | null) => {
    if ((total ?? done) > MOST_BYTES) throw tooLarge;
    context.progress.show("downloading", done, total);
  };
  const bytes = await fetchBytes(new URL(offer.url), {
    limit: MOST_BYTES,
    onProgress,
    signal,
  }).catch((error) => {
    signal.throwIfAborted();
    if (error === tooLarge) throw error;
    throw refuse(
      `${messageOf(error)}. Its server must also allow requests from other sites (CORS)`,
    );
  });
  if (looksLikeHtml(bytes)) throw refuse("it is a web page. Use the address of the file itself");
  return bytes;
}
