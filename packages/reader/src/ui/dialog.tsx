import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from './icon.tsx';
import { Toasts } from './toast.tsx';

interface Props {
  title: string;
  kind?: 'plain' | 'wide' | 'sheet' | 'drawer';
  /** Buttons beside the title. */
  tools?: ComponentChildren;
  /** What stays in sight under the body. */
  footer?: ComponentChildren;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal, open while it is rendered. The browser traps the focus and gives it back. */
export function Dialog({ title, kind = 'plain', tools, footer, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      class={`dialog ${kind}`}
      aria-labelledby={titleId}
      onCancel={(event) => {
        // A file picker's cancel bubbles up here too.
        if (event.target !== ref.current) return;
        event.preventDefault();
        onClose();
      }}
      // The children fill the dialog, so only a press on the backdrop has the dialog as its target.
      onMouseDown={(event) => event.target === ref.current && onClose()}
    >
      <header class="dialog-head">
        <h2 id={titleId} dir="auto">
          {title}
        </h2>
        {tools}
        <IconButton name="close" label="Close" onClick={onClose} />
      </header>
      <div class="dialog-body">{children}</div>
      {footer}
      <Toasts />
    </dialog>
  );
}
