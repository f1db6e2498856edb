import { CaseSensitive, WholeWord } from "lucide";
import type { SearchResponse } from "../engine";
import { IconButton } from "../ui";
import { searchFor } from "./store";

/** A pattern's `i` and `w`. The query's text is their only state. */
export function Switches({ response }: { response: SearchResponse }) {
  const text = response.breakdown?.text ?? "";
  const pattern = text.replace(/[iw]+$/, "");
  const isOn = (letter: string) => text.includes(letter, pattern.length);

  function toggle(toggled: string) {
    const letters = ["i", "w"].filter((letter) => isOn(letter) !== (letter === toggled));
    searchFor(withText(response, pattern + letters.join("")));
  }

  return (
    <>
      <IconButton
        small
        icon={CaseSensitive}
        label="Match case"
        aria-pressed={!isOn("i")}
        onClick={() => toggle("i")}
      />
      <IconButton
        small
        icon={WholeWord}
        label="Match whole words"
        aria-pressed={isOn("w")}
        onClick={() => toggle("w")}
      />
    </>
  );
}

/** Another query, with the same filters. */
export function withText({ filters }: SearchResponse, text: string): string {
  return [text, ...filters.map((filter) => filter.text)].join(" ");
}
