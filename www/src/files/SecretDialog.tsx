import { Button, Dialog, Notice } from "../ui";
import { setOverride } from "./overrides";

export interface Secret {
  path: string;
  why: string;
}

export function SecretDialog({ secret, onClose }: { secret: Secret; onClose: () => void }) {
  function include() {
    onClose();
    void setOverride(secret.path, true);
  }

  return (
    <div
      style={{ display: "contents" }}
      onMouseDownCapture={dropRepeat}
      onClickCapture={dropRepeat}
    >
      <Dialog title="Include a secret file?" onClose={onClose}>
        <Notice tone="warning">
          <code>{secret.path}</code>: {secret.why}.
        </Notice>
        <p>
          Its text would be stored in this browser and in every export. It could reach a chat
          provider, an agent or copied context, where secrets are masked only if they are
          recognised.
        </p>
        <div class="row wrap">
          <Button class="push" variant="danger" onClick={include}>
            Include it
          </Button>
          <Button autofocus variant="primary" onClick={onClose}>
            Leave it out
          </Button>
        </div>
      </Dialog>
    </div>
  );
}

/** The second half of the double click that opened the question must not answer it. */
function dropRepeat(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.stopPropagation();
  event.preventDefault();
}
