import { useLayoutEffect, useRef } from "preact/hooks";
import { Highlighted } from "../code/Highlighted";
import { targetOf } from "../code/SymbolLink";
import { CodeLink } from "../place";
import { Badge } from "../ui";
import type { Peek } from "./names";

const MOST_CHOICES = 12;
const MARGIN = 8;

interface PeekCardProps {
  peek: Peek;
  /** The user is done with it, and goes back to the code. */
  onClose: () => void;
  /** The focus has gone elsewhere. */
  onLeave: () => void;
}

/** The definitions of a name, beside that name. */
export function PeekCard({ peek, onClose, onLeave }: PeekCardProps) {
  const { definitions, at, isChoice } = peek;
  const card = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const element = card.current;
    if (!element) return;
    element.showPopover();
    const { width, height } = element.getBoundingClientRect();
    const fitsBelow = at.bottom + height + MARGIN < innerHeight;
    element.style.left = `${Math.max(MARGIN, Math.min(at.left, innerWidth - width - MARGIN))}px`;
    element.style.top = `${fitsBelow ? at.bottom + 4 : Math.max(MARGIN, at.top - height - 4)}px`;
    if (isChoice) element.querySelector("a")?.focus();
  }, [peek]);

  function handleKey(event: KeyboardEvent) {
    const link = event.target as Element;
    const next = { ArrowDown: link.nextElementSibling, ArrowUp: link.previousElementSibling }[
      event.key
    ];
    if (event.key === "Escape") onClose();
    else if (next instanceof HTMLAnchorElement) next.focus();
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={card}
      class="peek"
      popover="manual"
      role="group"
      aria-label="Definitions"
      data-choice={isChoice}
      onKeyDown={handleKey}
      onMouseDown={(event) => event.preventDefault()}
      onFocusOut={(event) =>
        event.currentTarget.contains(event.relatedTarget as Node | null) || onLeave()
      }
    >
      {definitions.confidence !== "resolved" && (
        <p class="row small muted">
          <Badge tone="warning">possible</Badge> Only the name agrees.
        </p>
      )}
      {definitions.symbols.slice(0, isChoice ? MOST_CHOICES : 1).map((symbol) => (
        <CodeLink
          key={targetOf(symbol)}
          class="list-row"
          path={symbol.path}
          line={symbol.line}
          onFollow={onClose}
        >
          <pre>
            <Highlighted
              text={symbol.signature || symbol.qualified_name}
              language={symbol.language}
            />
          </pre>
          {symbol.summary && <p class="small">{symbol.summary}</p>}
          <p class="muted small truncate">{targetOf(symbol)}</p>
        </CodeLink>
      ))}
    </div>
  );
}
