import titles from "virtual:languages/titles";
import type { LanguageShare } from "../engine";
import { colourOf } from "../files/store";
import { searchFor } from "../search/store";
import { format } from "../ui";

const LISTED = 8;

export function Languages({ shares }: { shares: LanguageShare[] }) {
  const total = shares.reduce((sum, share) => sum + share.lines, 0) || 1;
  return (
    <>
      <div class="language-bar" aria-hidden="true">
        {shares.map(({ language, lines }) => (
          <span key={language} style={{ flexGrow: lines, background: colourOf(language) }} />
        ))}
      </div>
      <ul class="languages row wrap" aria-label="Languages">
        {shares.slice(0, LISTED).map(({ language, files, lines }) => (
          <li key={language}>
            <button
              type="button"
              class="row"
              title={`${format.count(files, "file")}, ${format.count(lines, "line")}`}
              onClick={() => searchFor(`lang:${language} `)}
            >
              <span class="swatch" style={{ color: colourOf(language) }} />
              {titles.get(language) ?? language}
              <span class="muted">{((100 * lines) / total).toFixed(1)}%</span>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
