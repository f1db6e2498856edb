import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { useEffect } from "preact/hooks";
import { Button } from "./Button";
import { Loading, Notice } from "./feedback";

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
): FunctionComponent<Props> {
  const loaded = signal<FunctionComponent<Props> | "failed" | null>(null);
  return function Lazy(props) {
    useEffect(() => {
      load().then(
        (component) => (loaded.value = component),
        () => (loaded.value = "failed"),
      );
    }, []);
    const Component = loaded.value;
    if (Component === null) return <Loading />;
    if (Component !== "failed") return <Component {...props} />;
    const reload = (
      <Button small onClick={() => location.reload()}>
        Reload
      </Button>
    );
    return (
      <Notice tone="danger" actions={reload}>
        This part of Dowse could not be downloaded. Check the connection, then reload.
      </Notice>
    );
  };
}
