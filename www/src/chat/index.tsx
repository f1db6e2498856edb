/** What the rest of the page sees of chat. Everything heavy is fetched when it is first needed. */
import { effect } from "@preact/signals";
import { lazy } from "../ui";
import { followOrders, order } from "./extras/orders";

export { SummaryProblem } from "./extras/SummaryProblem";
export { askAbout } from "./panel/draft";

export const ChatPanel = lazy(async () => (await import("./panel/ChatPanel")).ChatPanel);

export const ProviderSettings = lazy(
  async () => (await import("./settings/ProviderSettings")).ProviderSettings,
);

/** The open project's embedder and summaries. */
export const IndexExtras = lazy(async () => (await import("./extras/IndexExtras")).IndexExtras);

/** Call it once, as the page starts. */
export function startChat(): void {
  followOrders();
  effect(() => {
    if (order.value) void import("./extras/summaries");
  });
}
