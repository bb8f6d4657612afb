import { ConnectError } from '@freshet/client';
import { useState } from 'preact/hooks';

export interface Action {
  isBusy: boolean;
  error: ConnectError | undefined;
  run(work: () => Promise<unknown>): Promise<void>;
}

/** Tracks the call behind a button or a form. */
export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<ConnectError | undefined>(undefined);
  async function run(work: () => Promise<unknown>) {
    if (isBusy) return;
    setBusy(true);
    setError(undefined);
    try {
      await work();
    } catch (cause) {
      setError(ConnectError.from(cause));
    } finally {
      setBusy(false);
    }
  }
  return { isBusy, error, run };
}
