import { signal } from "@preact/signals";

/** What the viewer should do once it shows the open file. Its code may not be loaded yet. */
export const requestOfViewer = signal<"focus" | "find" | null>(null);
