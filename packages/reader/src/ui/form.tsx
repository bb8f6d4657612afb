import { MAX_NAME_LENGTH } from '@freshet/base/contract';
import type { ComponentChildren, InputHTMLAttributes, TargetedSubmitEvent } from 'preact';
import { useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { explain } from '../words/explain.ts';
import { Button } from './buttons.tsx';

/** Tracks the call behind a button or a form. */
export function useAction() {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<unknown>(undefined);
  const lifetime = useMemo(() => new AbortController(), []);
  useLayoutEffect(() => () => lifetime.abort(), []);

  /** `closed` aborts when the component goes, after which the work must leave the page alone. */
  async function run(work: (closed: AbortSignal) => Promise<unknown>) {
    if (isBusy) return;
    setBusy(true);
    setError(undefined);
    try {
      await work(lifetime.signal);
    } catch (cause) {
      setError(cause);
    } finally {
      setBusy(false);
    }
  }
  return { isBusy, error, run };
}

/** Shows why a call failed, if it did. */
export function Problem({ error, onRetry }: { error: unknown; onRetry?: () => unknown }) {
  if (!error) return null;
  return (
    <div class="note problem" role="alert">
      <p>{explain(error)}</p>
      {onRetry && <Button onClick={onRetry}>Retry</Button>}
    </div>
  );
}

/** A form's values, by their inputs' names. */
export type Fields = ReturnType<typeof fieldsOf>;

export function fieldsOf(form: HTMLFormElement | undefined) {
  const data = new FormData(form);
  const texts = (name: string) => data.getAll(name).flatMap((value) => String(value).trim() || []);
  return {
    /** Those that are not empty. */
    texts,
    /** With any spaces around it. */
    verbatim: (name: string) => String(data.get(name) ?? ''),
    text: (name: string) => texts(name)[0] ?? '',
    isChecked: (name: string) => data.has(name),
  };
}

interface FormProps {
  action: ReturnType<typeof useAction>;
  submitLabel: string;
  /** Buttons beside the one that submits. */
  buttons?: ComponentChildren;
  onSubmit(fields: Fields, closed: AbortSignal): Promise<unknown>;
  children: ComponentChildren;
}

/** A form that runs an action, and shows how that goes. */
export function Form({ action, submitLabel, buttons, onSubmit, children }: FormProps) {
  const actions = useRef<HTMLDivElement>(null);
  // Enter submits from anywhere in a long form, and the error is at its end.
  useLayoutEffect(() => void (action.error && actions.current?.scrollIntoView({ block: 'nearest' })), [action.error]);

  function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const fields = fieldsOf(event.currentTarget);
    void action.run((closed) => onSubmit(fields, closed));
  }
  return (
    <form class="form" onSubmit={submit}>
      {children}
      <Problem error={action.error} />
      <div ref={actions} class="actions">
        {buttons}
        <button type="submit" class="button primary" aria-busy={action.isBusy}>
          {submitLabel}
        </button>
      </div>
    </form>
  );
}

type InputProps = { label: string; hint?: string } & InputHTMLAttributes<HTMLInputElement>;

type FieldProps = InputProps & { as?: 'input' | 'select' | 'textarea'; rows?: number };

export function Field({ as = 'input', label, hint, ...input }: FieldProps) {
  const id = useId();
  const Control = as as 'input';
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <Control id={id} aria-describedby={hint && `${id}-hint`} autocomplete="off" dir="auto" {...input} />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** The name of a channel, a key or a share, which is the first thing that its form asks. */
export function NameField(props: InputProps) {
  return <Field name="name" required maxLength={MAX_NAME_LENGTH} autofocus {...props} />;
}

export function AddressField(props: InputProps) {
  return <Field name="url" required inputMode="url" autocapitalize="off" spellcheck={false} {...props} />;
}

/** A checkbox or a radio button. */
export function Choice({ label, hint, ...input }: InputProps) {
  return (
    <label class="choice">
      <input {...input} />
      <span>
        {label}
        <small>{hint}</small>
      </span>
    </label>
  );
}

/** Says what saving would cost, as soon as the choice is made. */
export function Warning({ children }: { children: ComponentChildren }) {
  const note = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => void note.current?.scrollIntoView({ block: 'nearest' }), []);
  return (
    <p ref={note} class="note warning" role="alert">
      {children}
    </p>
  );
}
