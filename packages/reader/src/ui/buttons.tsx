import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Icon, type IconName } from './icon.tsx';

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
export function DangerButton(props: { label: string; confirmation: string; onClick(): unknown }) {
  const [armedAt, setArmedAt] = useState<number | undefined>(undefined);
  const isArmed = armedAt !== undefined;
  function press({ timeStamp }: MouseEvent) {
    if (isArmed && timeStamp - armedAt >= TIME_TO_READ_MS) props.onClick();
    else setArmedAt(timeStamp);
  }
  return (
    <Button kind="danger" onClick={press}>
      {isArmed ? props.confirmation : props.label}
    </Button>
  );
}

export function Chip({
  icon,
  label,
  isOn,
  onClick,
}: {
  icon: IconName;
  label: string;
  isOn?: boolean;
  onClick(): void;
}) {
  return (
    <button type="button" class="chip" aria-pressed={isOn} onClick={onClick}>
      <Icon name={icon} />
      {label}
    </button>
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
