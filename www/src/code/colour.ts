/** Syntax colour for short pieces of code. They show plain until their grammar has arrived. */
import { type Signal, signal } from "@preact/signals";

export interface Token {
  text: string;
  class: string;
}

type Colourer = (text: string) => Token[][];

/** Longer text would hold up the page. */
const MOST_CHARACTERS = 20_000;

const colourers = new Map<string, Signal<Colourer | null>>();

/** The tokens of each line. A component that calls this renders again once there is colour. */
export function colourLines(text: string, language: string): Token[][] {
  const colourer = text.length <= MOST_CHARACTERS && colourerOf(language.toLowerCase()).value;
  return colourer ? colourer(text) : text.split("\n").map((line) => [{ text: line, class: "" }]);
}

function colourerOf(language: string): Signal<Colourer | null> {
  const known = colourers.get(language);
  if (known) return known;
  const colourer = signal<Colourer | null>(null);
  colourers.set(language, colourer);
  import("./tokenize")
    .then(async ({ loadColourer }) => (colourer.value = await loadColourer(language)))
    // Plain code serves while the grammar cannot be fetched.
    .catch(() => colourers.delete(language));
  return colourer;
}
