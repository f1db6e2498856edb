import { signal } from "@preact/signals";
import { PanelRightClose, PanelRightOpen } from "lucide";
import { targetOf } from "../code/SymbolLink";
import type { FileView, SymbolInfo } from "../engine";
import { IconButton, Segmented } from "../ui";
import { Calls } from "./Calls";
import { Outline } from "./Outline";

const tab = signal<"calls" | "outline">("calls");
const isFolded = signal(matchMedia("(width < 600px)").matches);

/** Beside the code: the file's outline, or the calls of the definition at the cursor. */
export function Inspector({ file, symbol }: { file: FileView; symbol: SymbolInfo | null }) {
  const definition = symbol?.kind === "section" ? null : symbol;
  return (
    <section
      class="inspector"
      aria-label="Outline and calls"
      data-folded={isFolded.value}
      tabIndex={-1}
    >
      <div class="inspector-bar row">
        <Segmented
          label="Beside the code"
          options={{ calls: "Calls", outline: "Outline" }}
          value={tab.value}
          onChange={(chosen) => {
            tab.value = chosen;
            isFolded.value = false;
          }}
        />
        <IconButton
          small
          class="push"
          icon={isFolded.value ? PanelRightOpen : PanelRightClose}
          label={isFolded.value ? "Show outline and calls" : "Hide outline and calls"}
          onClick={() => (isFolded.value = !isFolded.value)}
        />
      </div>
      {!isFolded.value &&
        (tab.value === "calls" && definition ? (
          <Calls key={targetOf(definition)} symbol={definition} />
        ) : (
          <>
            {tab.value === "calls" && file.outline.length > 0 && (
              <p class="inspector-hint muted small">Pick a definition to see its callers.</p>
            )}
            <Outline file={file} current={symbol} />
          </>
        ))}
    </section>
  );
}
