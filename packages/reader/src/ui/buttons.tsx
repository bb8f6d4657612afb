import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from './icon.tsx';

interface Props {
  kind?: 'plain' | 'primary' | 'danger';
  isBusy?: boolean;
  onClick(): unknown;
  children: ComponentChildren;
}

export function Button({ kind = 'plain', isBusy, onClick, children }: Props) {
  return (
    <button type="button" class={`button ${kind}`} aria-busy={isBusy} onClick={onClick}>
      {children}
    </button>
  );
}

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
  const [isArmed, setArmed] = useState(false);
  return (
    <Button kind="danger" onClick={isArmed ? onClick : () => setArmed(true)}>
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
