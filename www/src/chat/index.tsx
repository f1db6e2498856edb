/** What the rest of the page sees of chat. Everything heavy is fetched when it is first needed. */
import { projectId } from "../answers";
import { lazy } from "../ui";
import { summaryOrders } from "./extras/orders";

export { askAbout } from "./panel/draft";

export const ChatPanel = lazy(async () => (await import("./panel/ChatPanel")).ChatPanel);

export const ProviderSettings = lazy(
  async () => (await import("./settings/ProviderSettings")).ProviderSettings,
);

/** The open project's embedder and summaries. */
export const IndexExtras = lazy(async () => (await import("./extras/IndexExtras")).IndexExtras);

/** Call it once, as the page starts. */
export function startChat(): void {
  projectId.subscribe((id) => {
    if (id) void resumeSummaries(id);
  });
}

async function resumeSummaries(project: string): Promise<void> {
  // The engine itself reports a store that cannot be read.
  const order = await summaryOrders(project)
    .get()
    .catch(() => undefined);
  if (order && !order.paused) await import("./extras/summaries");
}
