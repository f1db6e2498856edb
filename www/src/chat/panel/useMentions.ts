/** Completes `@file` and `@symbol` in the composer. */
import { useEffect, useState } from "preact/hooks";
import { type Completion, engine } from "../../engine";

const MOST_COMPLETIONS = 6;
const MENTION = /(?<=^|[\s(])@([^\s@]*)$/;

/** `caret` is null while nothing should be offered. */
export function useMentions(text: string, caret: number | null) {
  const typed = caret === null ? undefined : MENTION.exec(text.slice(0, caret))?.[1];
  const [found, setFound] = useState({ typed: "", completions: [] as Completion[] });
  const [active, setActive] = useState(0);

  useEffect(() => {
    if (typed === undefined) return;
    let isCurrent = true;
    const show = (completions: Completion[]) => {
      if (!isCurrent) return;
      setFound({ typed, completions });
      setActive(0);
    };
    engine.query.complete({ text: typed, top: MOST_COMPLETIONS }).then(show, () => show([]));
    return () => void (isCurrent = false);
  }, [typed]);

  const completions = typed === undefined ? [] : found.completions;
  const chosen = found.typed === typed ? completions[active] : undefined;
  return {
    completions,
    active,
    /** What Enter would insert, unless that has been typed already. */
    chosen: chosen?.mention === typed ? undefined : chosen,
    move: (by: number) => setActive((active + by + completions.length) % completions.length),
    /** The text with the mention completed, and where the caret then stands. */
    complete({ mention }: Completion) {
      const before = `${text.slice(0, (caret ?? 0) - (typed?.length ?? 0))}${mention} `;
      return { text: before + text.slice(caret ?? 0).trimStart(), caret: before.length };
    },
  };
}
