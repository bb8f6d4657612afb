import { explain } from '../words/explain.ts';
import { Button } from './buttons.tsx';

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
