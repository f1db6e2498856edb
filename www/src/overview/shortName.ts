import { nameOf } from "../code/SymbolLink";
import type { SymbolInfo } from "../engine";
import { format } from "../ui";

/** Without its namespaces. A default export goes by its file, as its importers have it. */
export function shortName(symbol: SymbolInfo): string {
  const { name, qualified_name, kind, path } = symbol;
  if (name === "default") return format.splitPath(path)[1].replace(/\.\w+$/, "");
  if (kind === "type") return name;
  return name ? qualified_name.split(".").slice(-2).join(".") : nameOf(symbol);
}
