import { useSignal } from "@preact/signals";
import { engine } from "../engine";
import { Button, Dialog, Field, Notice } from "../ui";

/** Nothing is fetched from an address, typed or linked, until the user agrees here. */
export function ImportDialog({ address, onClose }: { address: string; onClose: () => void }) {
  const text = useSignal(address);
  const url = webAddress(text.value);

  function submit(event: Event) {
    event.preventDefault();
    if (!url) return;
    onClose();
    void engine.importUrl(url.href);
  }

  return (
    <Dialog title="Open an index from a URL" onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <Field label="Address of a .dowse file">
          <input
            autofocus
            inputMode="url"
            placeholder="https://example.com/project.dowse"
            value={text}
            onInput={(event) => (text.value = event.currentTarget.value)}
          />
        </Field>
        {url ? (
          <Notice>
            Dowse will download this file from <strong>{url.host}</strong> and add it to your
            projects. Nothing of yours is sent.
          </Notice>
        ) : (
          text.value.trim() && <Notice tone="warning">Give an http or https address.</Notice>
        )}
        <div class="row">
          <Button class="push" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" variant="primary" disabled={!url}>
            Download and open
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/** An address may be relative, so that a site can link to an export beside the page. */
function webAddress(text: string): URL | null {
  if (!text.trim()) return null;
  try {
    const url = new URL(text.trim(), location.href);
    return url.protocol === "https:" || url.protocol === "http:" ? url : null;
  } catch {
    return null;
  }
}
