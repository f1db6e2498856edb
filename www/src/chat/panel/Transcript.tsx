import { useLayoutEffect, useRef } from "preact/hooks";
import * as session from "../conversation/session";
import { TurnView } from "./TurnView";

/** Whoever has scrolled further up than this is reading, and is left there. */
const NEAR_THE_END = 48;

export function Transcript({ onOpenSettings }: { onOpenSettings: () => void }) {
  const turns = session.turns.value;
  const lastId = turns.at(-1)?.id;
  const scroller = useRef<HTMLDivElement>(null);
  const follows = useRef(true);

  useLayoutEffect(() => void (follows.current = true), [lastId]);
  useLayoutEffect(() => {
    if (follows.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [turns]);

  return (
    <div
      ref={scroller}
      class="chat-scroll"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        follows.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
      }}
    >
      <div class="chat-turns">
        {turns.map((turn) => (
          <TurnView
            key={turn.id}
            turn={turn}
            isLast={turn.id === lastId}
            isLive={turn.id === lastId && session.isAnswering.value}
            onOpenSettings={onOpenSettings}
          />
        ))}
      </div>
    </div>
  );
}
