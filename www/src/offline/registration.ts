/** The page's side of the service worker. */
import { computed, signal } from "@preact/signals";
import { Workbox } from "workbox-window";
import { engine } from "../engine";

const pageIsKept = signal<boolean | null>(null);
/** The page, every grammar and the model are cached. Null until that is known. */
export const offlineReady = computed(() => pageIsKept.value && engine.downloadsAreKept.value);
/** A newer deployment is waiting for `applyUpdate`. */
export const updateReady = signal(false);

const UPDATE_CHECK_MS = 60 * 60_000;

let workbox: Workbox | undefined;

export async function registerServiceWorker(): Promise<void> {
  if (import.meta.env.DEV || !("serviceWorker" in navigator)) {
    pageIsKept.value = false;
    return;
  }
  const container = navigator.serviceWorker;
  workbox = new Workbox("./service-worker.js");
  workbox.addEventListener("waiting", () => (updateReady.value = true));

  // The new worker has deleted this version's scripts, so every tab must move on with it.
  let controlled = container.controller !== null;
  container.addEventListener("controllerchange", () => {
    if (controlled || updateReady.value) location.reload();
    controlled = true;
  });
  // A hard reload bypasses a worker that is there all the same.
  const earlier = await container.getRegistration().catch(() => undefined);
  pageIsKept.value = !!earlier?.active;
  void container.ready.then(() => (pageIsKept.value = true));

  // Without the worker Dowse still works online, and the next visit tries again.
  const registration = await workbox.register({ immediate: true }).catch(() => null);
  setInterval(() => void registration?.update().catch(() => {}), UPDATE_CHECK_MS);
}

export function applyUpdate(): void {
  workbox?.messageSkipWaiting();
}
