/** The page's side of the service worker. */
import { signal } from "@preact/signals";
import { Workbox } from "workbox-window";

export const pageIsKept = signal(false);
export const updateReady = signal(false);

const UPDATE_CHECK_MS = 60 * 60_000;

let workbox: Workbox | undefined;

export async function registerServiceWorker(): Promise<void> {
  if (import.meta.env.DEV || !("serviceWorker" in navigator)) return;
  const container = navigator.serviceWorker;
  workbox = new Workbox("./service-worker.js");
  workbox.addEventListener("waiting", () => (updateReady.value = true));

  // The new worker has deleted this version's scripts, so every tab must move on with it.
  let controlled = container.controller !== null;
  container.addEventListener("controllerchange", () => {
    if (controlled || updateReady.value) location.reload();
    controlled = true;
  });
  void container.ready.then(() => (pageIsKept.value = true));

  // Without the worker Dowse still works online, and the next visit tries again.
  const registration = await workbox.register({ immediate: true }).catch(() => null);
  setInterval(() => void registration?.update().catch(() => {}), UPDATE_CHECK_MS);
}

export function applyUpdate(): void {
  workbox?.messageSkipWaiting();
}
