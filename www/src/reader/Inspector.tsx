import { signal } from "@preact/signals";
import { PanelRightClose, PanelRightOpen } from "lucide";
import { targetOf } from "../code/SymbolLink";
import type { FileView, SymbolInfo } from "../engine";
import { kept } from "../place";
import { Button, IconButton, Segmented } from "../ui";
import { ScrollPane } from "../ui/ScrollPane";
import { Outline } from "./Outline";
import { References } from "./References";
import { SymbolPanel } from "./SymbolPanel";

const isFolded = signal(matchMedia("(width < 600px)").matches);

/** Beside the code: the file's outline, or the references to the definition at the cursor. */
export function Inspector({ file, symbol }: { file: FileView; symbol: SymbolInfo | null }) {
  const tab = kept<"references" | "outline">("inspector's tab", "references");
  const fileWithUses = kept<string | null>("file whose uses were asked for", null);
  const definition = symbol?.kind === "section" ? null : symbol;
  return (
    <section
      class="inspector"
      aria-label="Outline and references"
      data-folded={isFolded.value}
      tabIndex={-1}
    >
      <div class="inspector-bar row">
        <Segmented
          label="Beside the code"
          options={{ references: "References", outline: "Outline" }}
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
          label={isFolded.value ? "Show outline and references" : "Hide outline and references"}
          onClick={() => (isFolded.value = !isFolded.value)}
        />
      </div>
      {!isFolded.value &&
        (tab.value === "references" && definition ? (
          <SymbolPanel key={targetOf(definition)} symbol={definition} />
        ) : tab.value === "references" && fileWithUses.value === file.path ? (
          <ScrollPane class="calls" keptAs={`uses of ${file.path}`}>
            <References key={file.path} target={file.path} />
          </ScrollPane>
        ) : (
          <>
            {tab.value === "references" && (
              <p class="inspector-hint muted small">
                Pick a definition to see what uses it.{" "}
                <Button small onClick={() => (fileWithUses.value = file.path)}>
                  Uses of this file
                </Button>
              </p>
            )}
            <Outline file={file} current={symbol} />
          </>
        ))}
    </section>
  );
}
