import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { explain } from '../words/explain.ts';
import { SECOND } from '../words/format.ts';
import { Button } from './buttons.tsx';
import { useKeys } from './hooks.ts';

const SHOWN_MS = 12 * SECOND;

interface Message {
  text: string;
  undo?: (() => Promise<unknown>) | undefined;
}

let show: ((message: Message) => void) | undefined;

/** Says something for a few seconds, in place of what was said before. */
export function toast(text: string, undo?: Message['undo']): void {
  show?.({ text, undo });
}

export const toastFailure = (cause: unknown) => toast(`That did not work. ${explain(cause)}`);

/** Where toasts appear. As a popover, it lies over dialogs too. */
export function Toasts() {
  const box = useRef<HTMLDivElement>(null);
  const [message, setMessage] = useState<Message | undefined>(undefined);
  useLayoutEffect(() => {
    show = setMessage;
    box.current?.hidePopover();
    if (message) box.current?.showPopover();
    const timer = setTimeout(() => setMessage(undefined), SHOWN_MS);
    return () => {
      show = undefined;
      clearTimeout(timer);
    };
  }, [message]);

  function undo() {
    message?.undo?.().catch(toastFailure);
    setMessage(undefined);
  }
  useKeys({ z: undo }, Boolean(message?.undo));
  return (
    <div ref={box} class="toast" popover="manual" role="status">
      <p>{message?.text}</p>
      {message?.undo && <Button onClick={undo}>Undo</Button>}
    </div>
  );
}
