/** Lets the page offer installation, in browsers that allow it. Others have it in their menu. */
import { signal } from "@preact/signals";

interface InstallOffer extends Event {
  prompt(): Promise<unknown>;
}

export const installOffer = signal<InstallOffer | null>(null);

addEventListener("beforeinstallprompt", (event) => (installOffer.value = event as InstallOffer));
addEventListener("appinstalled", () => (installOffer.value = null));

export function install(): void {
  void installOffer.value?.prompt();
  installOffer.value = null;
}
