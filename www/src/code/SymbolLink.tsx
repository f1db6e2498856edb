import type { ComponentChildren } from "preact";
import type { SymbolInfo } from "../engine";
import { CodeLink } from "../place";
import { format } from "../ui";
import { KindIcon } from "./KindIcon";

interface SymbolLinkProps {
  symbol: SymbolInfo;
  /** What ends the row; the symbol's place unless given. */
  children?: ComponentChildren;
}

/** A row of a list of symbols. */
export function SymbolLink({ symbol, children }: SymbolLinkProps) {
  const { path, line, kind } = symbol;
  return (
    <CodeLink class="list-row row" path={path} line={line} title={`${path}:${line}`}>
      <KindIcon kind={kind} />
      <code class="list-name truncate">{nameOf(symbol)}</code>
      <span class="list-detail truncate">{children ?? `${format.splitPath(path)[1]}:${line}`}</span>
    </CodeLink>
  );
}

/** Code outside any definition goes by its file's name. */
export function nameOf({ qualified_name, name, path }: SymbolInfo): string {
  return qualified_name || name || format.splitPath(path)[1];
}

/** How the engine is told which symbol is meant. */
export function targetOf({ path, line }: SymbolInfo): string {
  return `${path}:${line}`;
}
