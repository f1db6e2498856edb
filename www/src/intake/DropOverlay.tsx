import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { engine } from "../engine";
import { closeDialog } from "../shell/panels";
import { Ripples } from "./Ripples";

/** Takes files that are dropped anywhere on the page. Dragged text is left to the browser. */
export function DropOverlay() {
  const depth = useSignal(0);

  useLayoutEffect(() => {
    const listening = new AbortController();
    const on = (
      type: `drag${"enter" | "over" | "leave"}` | "drop",
      act: (files: DataTransfer) => void,
    ) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        act(event.dataTransfer);
      };
      addEventListener(type, listener, { signal: listening.signal, capture: true });
    };
    on("dragenter", () => depth.value++);
    on("dragleave", () => (depth.value = Math.max(0, depth.value - 1)));
    on("dragover", (files) => (files.dropEffect = "copy"));
    on("drop", (files) => {
      void engine.addDrop(files);
      depth.value = 0;
      closeDialog();
    });
    return () => listening.abort();
  }, []);

  if (depth.value === 0) return null;
  return (
    <div class="drop-overlay" aria-hidden="true">
      <Ripples moving />
      <p>Drop to index it on this machine</p>
    </div>
  );
}
