/** Serves the page and its scripts offline. A new version waits until the user accepts it. */
import { clientsClaim } from "workbox-core";
import { type PrecacheEntry, precacheAndRoute } from "workbox-precaching";
import { Downloads } from "../../engine/src/downloads/downloads";

// TypeScript cannot load the types of both a page and a service worker into one project.
declare const self: {
  __WB_MANIFEST: PrecacheEntry[];
  registration: ServiceWorkerRegistration;
  skipWaiting(): Promise<void>;
  addEventListener(
    type: "install" | "activate" | "message",
    listener: (event: { data?: { type?: string }; waitUntil(work: Promise<void>): void }) => void,
  ): void;
};

const downloads = new Downloads(self.registration.scope);

precacheAndRoute(self.__WB_MANIFEST, { ignoreURLParametersMatching: [/.*/] });
clientsClaim();

self.addEventListener("install", (event) => event.waitUntil(downloads.renew()));
self.addEventListener("activate", (event) => event.waitUntil(downloads.deleteOutdated()));
self.addEventListener("message", (event) => {
  if (event.data?.type === "SKIP_WAITING") event.waitUntil(self.skipWaiting());
});
