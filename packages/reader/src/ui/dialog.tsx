import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { closeOverlay } from '../state/route.tsx';
import { IconButton } from './icon.tsx';
import { Toasts } from './toast.tsx';

interface Props {
  title: string;
  kind?: 'plain' | 'wide' | 'sheet' | 'drawer';
  /** Buttons beside the title. */
  tools?: ComponentChildren;
  /** What stays in sight under the body. */
  footer?: ComponentChildren;
  children: ComponentChildren;
}

/** The route's overlay, as a modal that is open while it is rendered. The browser traps the focus and gives it back. */
export function Dialog({ title, kind = 'plain', tools, footer, children }: Props) {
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
        closeOverlay();
      }}
      // The children fill the dialog, so only a press on the backdrop has the dialog as its target.
      onMouseDown={(event) => event.target === ref.current && closeOverlay()}
    >
      <header class="dialog-head">
        <h2 id={titleId} dir="auto">
          {title}
        </h2>
        {tools}
        <IconButton name="close" label="Close" onClick={closeOverlay} />
      </header>
      <div class="dialog-body">{children}</div>
      {footer}
      <Toasts />
    </dialog>
  );
}

/** Names, each with its value across from it. */
export function Pairs({ pairs }: { pairs: [name: string, value: ComponentChildren][] }) {
  return (
    <dl class="pairs">
      {pairs.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
