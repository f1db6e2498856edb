import type { StandIn } from "../../providers/stand-in";
import type { Dowse } from "../support";

/** Sets up the provider and sends a question, through the contract's test ids alone. */
export async function askProvider({ page }: Dowse, provider: StandIn, question: string) {
  await page.getByTestId("open-settings").click();
  await page.getByTestId("provider").selectOption("openai-compatible");
  await page.getByTestId("base-url").fill(provider.url("openai-compatible"));
  await page.getByTestId("api-key").fill(provider.key);
  await page.getByTestId("model").fill(provider.model);
  await page.getByTestId("save-settings").click();
  await page.getByTestId("open-chat").click();
  await page.getByTestId("question").fill(question);
  await page.getByTestId("question").press("Enter");
}
