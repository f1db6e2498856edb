import { X } from "lucide";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./Button";
import { classes } from "./classes";

interface DialogProps {
  title: string;
  onClose: () => void;
  /** Leaves out the heading and the padding. */
  bare?: boolean;
  class?: string;
  children: ComponentChildren;
}

/** A modal that is open while it is rendered, and gives the focus back afterwards. */
export function Dialog({ title, onClose, bare, class: more, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={element}
      class={classes("dialog", more)}
      aria-label={title}
      onCancel={(event) => {
        // A dismissed file picker sends `cancel` too.
        if (event.target === event.currentTarget) onClose();
      }}
      onMouseDown={(event) => {
        if (event.target !== event.currentTarget) return;
        event.preventDefault();
        onClose();
      }}
    >
      {bare ? (
        children
      ) : (
        <>
          <div class="dialog-head row">
            <h2 class="truncate">{title}</h2>
            <IconButton class="push" icon={X} label="Close" onClick={onClose} />
          </div>
          <div class="dialog-body stack">{children}</div>
        </>
      )}
    </dialog>
  );
}
