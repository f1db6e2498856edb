import { askAbout } from "../chat";
import { chatOpen } from "./panels";

/** Shows the chat with a question or some code ready to be asked about. */
export function ask(about: Parameters<typeof askAbout>[0]): void {
  askAbout(about);
  chatOpen.value = true;
}
