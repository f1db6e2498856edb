import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { Button, messageOf, Notice } from "../ui";

/** Keeps a fault in one part of the page from blanking the rest. */
export function Boundary({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary(reportError) as [unknown, () => void];
  if (!error) return <>{children}</>;
  const again = (
    <Button small onClick={retry}>
      Try again
    </Button>
  );
  return (
    <Notice tone="danger" actions={again}>
      This part of the page failed: {messageOf(error)}
    </Notice>
  );
}
