import { ClipboardCopy } from "lucide";
import { engine } from "../engine";
import { query } from "../place";
import { contextBudget } from "../settings/preferences";
import { Button, copyText, format, toast } from "../ui";

export function CopyContext({ disabled }: { disabled: boolean }) {
  return (
    <Button
      small
      icon={ClipboardCopy}
      title="Copy the most relevant code, with secrets masked, to paste into any chat"
      disabled={disabled}
      onClick={() => void copyContext(query.value)}
    >
      Copy context
    </Button>
  );
}

export async function copyContext(question: string, pins: string[] = []): Promise<void> {
  const packed = engine.query.context({
    query: question,
    pins,
    budget: Number(contextBudget.value),
  });
  const code = packed.then(({ blocks, text }) => {
    if (blocks.length === 0) throw new Error("No code was found.");
    return text;
  });
  if (!(await copyText(code))) return;
  const { blocks, tokens } = await packed;
  toast(
    `Copied ${format.count(blocks.length, "piece")} of code, about ${format.count(tokens, "token")}.`,
  );
}
