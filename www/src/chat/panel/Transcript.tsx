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
  const lastBefore = useRef(lastId);

  // A new question is followed. Whoever changes versions is left beside the arrows.
  useLayoutEffect(() => {
    if (lastBefore.current !== lastId) {
      follows.current = !lastBefore.current || session.isAnswering.peek();
    }
    lastBefore.current = lastId;
  }, [lastId]);
  useLayoutEffect(() => {
    if (follows.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [turns, session.wait.value]);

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
            key={turn.parent}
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
