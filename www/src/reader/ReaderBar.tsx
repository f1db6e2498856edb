import {
  ArrowLeft,
  ArrowRight,
  ClipboardCopy,
  Copy,
  ExternalLink,
  MessageSquare,
  Search,
  X,
} from "lucide";
import { targetOf } from "../code/SymbolLink";
import { engine, type SymbolInfo } from "../engine";
import { PathLabel } from "../files/PathLabel";
import { formatLines, go, type LineRange } from "../place";
import { copyContext } from "../search/CopyContext";
import { editor } from "../settings/preferences";
import { ask } from "../shell/ask";
import { openSettings } from "../shell/panels";
import { Button, copyText, Icon, IconButton, toast } from "../ui";
import { editorLink } from "./editorLink";
import { requestOfViewer } from "./requests";

interface ReaderBarProps {
  path: string;
  lines: LineRange | null;
  symbol: SymbolInfo | null;
}

export function ReaderBar({ path, lines, symbol }: ReaderBarProps) {
  const address = lines ? `${path}:${formatLines(lines)}` : path;
  // A selection stands for itself, and a cursor for the definition around it.
  const subject = symbol && lines?.start === lines?.end ? targetOf(symbol) : address;

  async function copyAddress() {
    if (await copyText(address)) toast(`Copied ${address}`);
  }

  return (
    <div class="pane-bar reader-bar row">
      <IconButton
        small
        class="roomy"
        icon={ArrowLeft}
        label="Back"
        onClick={() => history.back()}
      />
      <IconButton
        small
        class="roomy"
        icon={ArrowRight}
        label="Forward"
        onClick={() => history.forward()}
      />
      <h2 class="row">
        <PathLabel path={path} />
      </h2>
      <IconButton
        small
        icon={Copy}
        label="Copy the path and line"
        onClick={() => void copyAddress()}
      />
      <Button
        small
        class="push"
        variant="quiet"
        icon={MessageSquare}
        onClick={() => ask({ pins: [subject] })}
      >
        <span class="reader-label">Ask about this</span>
      </Button>
      <IconButton
        small
        icon={ClipboardCopy}
        label="Copy this with its context"
        onClick={() => void copyContext(subject, [subject])}
      />
      <IconButton
        small
        icon={Search}
        label="Find in this file"
        onClick={() => (requestOfViewer.value = "find")}
      />
      <OpenInEditor path={path} line={lines?.start ?? 1} />
      <IconButton
        small
        icon={X}
        label="Close the file"
        onClick={() => go({ file: null, lines: null })}
      />
    </div>
  );
}

function OpenInEditor({ path, line }: { path: string; line: number }) {
  const label = "Open in my editor";
  const root = engine.project.value?.settings.localPath;
  if (!root) {
    return (
      <IconButton
        small
        class="roomy"
        icon={ExternalLink}
        label={label}
        onClick={() => openSettings("project")}
      />
    );
  }
  return (
    <a
      class="button quiet small square roomy"
      href={editorLink(editor.value, root, path, line)}
      aria-label={label}
      title={label}
    >
      <Icon of={ExternalLink} size={14} />
    </a>
  );
}
