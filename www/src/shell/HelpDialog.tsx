import { QuerySyntax } from "../search/QuerySyntax";
import { Dialog } from "../ui";
import { closeDialog } from "./panels";
import { MODIFIER } from "./shortcuts";

const KEYS: [keys: string[], action: string][] = [
  [["/"], "Search"],
  [[`${MODIFIER} K`], "Go to a symbol or file, or run a command"],
  [["↑", "↓"], "Move through hits, files or lines"],
  [["Enter"], "Open the hit, then move into its code; there, go to the definition"],
  [["←", "→"], "Close or open a folder"],
  [[`${MODIFIER} F`], "Find in the open file"],
  [[`${MODIFIER} V`], "Search for a copied trace or diff, from anywhere"],
  [["Esc"], "Close a dialog or file; clear the search"],
  [["?"], "Show this list"],
];

export function HelpDialog() {
  return (
    <Dialog title="Keys and query syntax" onClose={closeDialog}>
      <h3 class="eyebrow">Keys</h3>
      <dl class="legend" tabIndex={0}>
        {KEYS.map(([keys, action]) => (
          <div key={action}>
            <dt class="row">
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{action}</dd>
          </div>
        ))}
      </dl>
      <h3 class="eyebrow">What the search box takes</h3>
      <QuerySyntax />
    </Dialog>
  );
}
