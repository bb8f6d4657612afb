import { SECOND } from '@freshet/base/clock';
import { useEffect, useRef } from 'preact/hooks';
import { useKeys, useStore } from '../state/hooks.ts';
import { explain } from '../words/explain.ts';
import { Button } from './buttons.tsx';
import { useAction } from './form.tsx';

const SHOWN_MS = 12 * SECOND;

interface Message {
  text: string;
  undo?: (() => Promise<unknown>) | undefined;
}

/** The message is kept here, since the box that shows it moves in and out of dialogs. */
let current: Message | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
const listeners = new Set<() => void>();
const messages = {
  getSnapshot: () => current,
  subscribe(listener: () => void) {
    listeners.add(listener);
    listener();
    return () => void listeners.delete(listener);
  },
};

function show(message: Message | undefined): void {
  current = message;
  clearTimeout(timer);
  if (message) timer = setTimeout(dismissToast, SHOWN_MS);
  for (const listener of listeners) listener();
}

export const dismissToast = () => show(undefined);

/** Says something for a few seconds, in place of what was said before. */
export const toast = (text: string, undo?: Message['undo']) => show({ text, undo });

export const toastFailure = (cause: unknown) => toast(`That did not work. ${explain(cause)}`);

/** A call that is made outside any form, so that a toast tells of its failure. */
export function useToastedAction(work: () => Promise<unknown>) {
  const { isBusy, run } = useAction();
  return { isBusy, onClick: () => run(() => work().catch(toastFailure)) };
}

/** Where toasts appear. An open dialog has its own, since nothing outside a modal can be pressed. */
export function Toasts() {
  const box = useRef<HTMLDivElement>(null);
  const message = useStore(messages);
  // Not before the dialog has opened, which would then lie over it.
  useEffect(() => void (box.current?.isConnected && box.current.togglePopover(message !== undefined)), [message]);

  function undo() {
    message?.undo?.().catch((cause) => toast(`That was not undone. ${explain(cause)}`, message.undo));
    dismissToast();
  }
  useKeys({ z: undo }, Boolean(message?.undo));
  return (
    <div ref={box} class="toast" popover="manual" role="status">
      <p>{message?.text}</p>
      {message?.undo && <Button onClick={undo}>Undo</Button>}
    </div>
  );
}
