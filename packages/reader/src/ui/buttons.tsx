import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from './icon.tsx';

interface Props {
  kind?: 'plain' | 'primary' | 'danger';
  isBusy?: boolean;
  onClick(click: MouseEvent): unknown;
  children: ComponentChildren;
}

export function Button({ kind = 'plain', isBusy, onClick, children }: Props) {
  return (
    <button type="button" class={`button ${kind}`} aria-busy={isBusy} onClick={onClick}>
      {children}
    </button>
  );
}

/** A second press that comes sooner than this was made before the question could be read. */
const TIME_TO_READ_MS = 500;

/** Acts at the second press, once it has said what will be lost. */
export function DangerButton({
  label,
  confirmation,
  onClick,
}: {
  label: string;
  confirmation: string;
  onClick(): unknown;
}) {
  const [armedAt, setArmedAt] = useState<number | undefined>(undefined);
  const isArmed = armedAt !== undefined;
  function press({ timeStamp }: MouseEvent) {
    if (isArmed && timeStamp - armedAt >= TIME_TO_READ_MS) onClick();
    else setArmedAt(timeStamp);
  }
  return (
    <Button kind="danger" onClick={press}>
      {isArmed ? confirmation : label}
    </Button>
  );
}

export function OutsideLink({ url, label }: { url: string; label: string }) {
  return (
    <a class="outside" href={url} target="_blank" rel="noreferrer">
      {label}
      <Icon name="out" />
    </a>
  );
}
