import { Search } from "lucide";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { searchable, useAnswer } from "../answers";
import { KindIcon } from "../code/KindIcon";
import { nameOf } from "../code/SymbolLink";
import { engine, type SymbolInfo } from "../engine";
import { openCode } from "../place";
import { requestOfViewer } from "../reader/requests";
import { searchFor } from "../search/store";
import { closeDialog } from "../shell/panels";
import { CutStart, Dialog, format, Icon } from "../ui";
import { type Command, commandsFor } from "./commands";
import "./palette.css";

interface Option {
  icon: ComponentChildren;
  label: string;
  detail?: string;
  run: () => unknown;
}

export function Palette() {
  const [text, setText] = useState("");
  const [wanted, setWanted] = useState(0);
  const [isEntered, setEntered] = useState(false);
  const { options, pending } = useOptions(text);
  const active = Math.min(wanted, options.length - 1);

  useLayoutEffect(() => {
    document.getElementById(`palette-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active]);
  // Enter may come before the options of what was just typed.
  useLayoutEffect(() => {
    if (!isEntered || pending) return;
    setEntered(false);
    if (options[active]) choose(options[active]);
  });

  function handleKey(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (!step) setEntered(true);
    else if (options.length > 0) setWanted((active + step + options.length) % options.length);
  }

  return (
    <Dialog bare title="Go to anything" class="palette" onClose={closeDialog}>
      <input
        role="combobox"
        aria-label="Symbol, file or command"
        aria-expanded={options.length > 0}
        aria-controls="palette-options"
        aria-activedescendant={active < 0 ? undefined : `palette-${active}`}
        placeholder="Go to a symbol or file, or type > for commands"
        spellcheck={false}
        autocapitalize="off"
        autocomplete="off"
        enterkeyhint="go"
        value={text}
        onInput={(event) => {
          setText(event.currentTarget.value);
          setWanted(0);
        }}
        onKeyDown={handleKey}
      />
      <div id="palette-options" role="listbox" aria-label="Matches" hidden={options.length === 0}>
        {options.map((option, at) => (
          <div
            key={at}
            id={`palette-${at}`}
            class="list-row row"
            role="option"
            aria-selected={at === active}
            onClick={() => choose(option)}
          >
            {option.icon}
            <span class="list-name truncate">{option.label}</span>
            <CutStart class="list-detail">{option.detail}</CutStart>
          </div>
        ))}
      </div>
      {options.length === 0 && <p class="palette-none muted">No such command.</p>}
    </Dialog>
  );
}

function useOptions(typed: string): { options: Option[]; pending: boolean } {
  const text = typed.replace(/^>/, "").trim();
  const wantsSymbols = !typed.startsWith(">") && searchable.value !== null;
  const found = useAnswer(wantsSymbols ? text : null, () =>
    engine.query.complete({ text, top: text ? 30 : 6 }),
  );
  const commands = commandsFor(text).map(commandOption);
  if (!wantsSymbols) return { options: commands, pending: false };
  const symbols = (found.value ?? []).map(({ symbol }) => symbolOption(symbol));
  const search = { label: `Search for “${text}”`, icon: Search, run: () => searchFor(text) };
  const options = [...symbols, ...commands, ...(text ? [commandOption(search)] : [])];
  return { options, pending: found.pending };
}

function symbolOption(symbol: SymbolInfo): Option {
  const { kind, path, line } = symbol;
  const [folder, name] = format.splitPath(path);
  const icon = <KindIcon kind={kind} />;
  if (kind === "file") return { icon, label: name, detail: folder, run: () => read(path) };
  return {
    icon,
    label: nameOf(symbol),
    detail: `${path}:${line}`,
    run: () => read(path, line),
  };
}

function read(path: string, line?: number): void {
  openCode(path, line);
  requestOfViewer.value = "focus";
}

function commandOption({ label, icon, run }: Command): Option {
  return { icon: <Icon of={icon} size={15} />, label, run };
}

function choose(option: Option): void {
  closeDialog();
  option.run();
}
