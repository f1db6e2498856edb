import { X } from "lucide";
import { engine, type Problem } from "../engine";
import { dialog } from "../shell/panels";
import { Button, IconButton, Notice } from "../ui";

export function Problems() {
  return engine.problems.value.map(({ cause, message }) => (
    <Notice key={cause} tone="danger" actions={<Remedies cause={cause} />}>
      {message}
    </Notice>
  ));
}

function Remedies({ cause }: { cause: Problem["cause"] }) {
  return (
    <>
      {(cause === "model" || cause === "embedder") && engine.paused.value && (
        <Button small onClick={() => void engine.resume()}>
          Try again
        </Button>
      )}
      {cause === "disk-full" && (
        <Button small onClick={() => (dialog.value = "projects")}>
          Free some room
        </Button>
      )}
      <IconButton small icon={X} label="Dismiss" onClick={() => engine.dismiss(cause)} />
    </>
  );
}
