/** What the search found in the open file. */
import { useAnswer } from "../answers";
import { type CodeLine, engine } from "../engine";
import { query } from "../place";
import { hits, isPattern } from "../search/store";

/** By the line's number. */
export type Matches = ReadonlyMap<number, CodeLine>;

const NONE: Matches = new Map();

/** All lines that match the query's pattern, listed yet or not. Null while they are on their way. */
export function useMatches(path: string): Matches | null {
  const { value, pending } = useAnswer(
    isPattern.value ? `${path} ${query.value}` : null,
    async () => {
      const lines = await engine.query.matchesIn({ query: query.value, path });
      return { path, matches: new Map(lines.map((match) => [match.line, match])) };
    },
  );
  if (!isPattern.value) return NONE;
  return pending || (value && value.path !== path) ? null : (value?.matches ?? NONE);
}

/** The words by which ranked hits in this file were found. */
export function matchedWords(path: string): string[] {
  if (isPattern.peek()) return [];
  const lines = hits
    .peek()
    .filter((hit) => hit.path === path)
    .flatMap((hit) => [...hit.matches, ...(hit.snippet?.body ?? [])]);
  const words = lines.flatMap(({ text, marks }) => marks.map((mark) => text.slice(...mark)));
  return [...new Set(words)].filter((word) => word.trim());
}
