import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

export interface Action {
  isBusy: boolean;
  error: unknown;
  /** `closed` aborts when the component goes, after which the work must leave the page alone. */
  run(work: (closed: AbortSignal) => Promise<unknown>): Promise<void>;
}

/** Tracks the call behind a button or a form. */
export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<unknown>(undefined);
  const lifetime = useMemo(() => new AbortController(), []);
  useLayoutEffect(() => () => lifetime.abort(), []);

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
