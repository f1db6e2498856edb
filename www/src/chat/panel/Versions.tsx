import { ChevronLeft, ChevronRight } from "lucide";
import { IconButton } from "../../ui";
import * as session from "../conversation/session";
import type { Turn } from "../conversation/types";
import { versionsOf } from "../conversation/versions";

/** Steps between the versions that Retry and Edit have made of a turn. */
export function Versions({ turn }: { turn: Turn }) {
  const versions = versionsOf(session.allTurns.value, turn);
  if (versions.length < 2) return null;
  const at = versions.findIndex(({ id }) => id === turn.id);
  const leadingTo = (version: Turn | undefined) => ({
    disabled: !version || session.isAnswering.value,
    onClick: () => version && session.choose(version),
  });
  return (
    <div class="chat-versions row" role="group" aria-label="Versions">
      <IconButton
        small
        icon={ChevronLeft}
        label="Earlier version"
        {...leadingTo(versions[at - 1])}
      />
      <span aria-live="polite">
        Version {at + 1} of {versions.length}
      </span>
      <IconButton
        small
        icon={ChevronRight}
        label="Later version"
        {...leadingTo(versions[at + 1])}
      />
    </div>
  );
}
