import { GitCompareArrows } from "lucide";
import { engine } from "../engine";
import { go, OVERVIEW } from "../place";
import { Badge, Button, format } from "../ui";

/** It stands out while there are changes that the user has not seen. */
export function ChangesLink() {
  const count = engine.changes.value.length;
  if (count === 0) return null;
  return (
    <Button
      small
      variant="quiet"
      class="status-changes"
      icon={GitCompareArrows}
      onClick={() => go({ ...OVERVIEW, view: "changes" })}
    >
      <span class="status-changes-label">Show changes</span>
      {!engine.changesAreSeen.value && <Badge tone="info">{format.number(count)}</Badge>}
    </Button>
  );
}
