import { Code, type ConnectError } from '@freshet/client';
import { useSession } from '../state/session.ts';
import { sentence } from '../words.ts';

/** Shows an error, with the way out when another token would help. */
export function Problem({ error }: { error: ConnectError | undefined }) {
  const { askForToken, hasToken } = useSession();
  if (!error) return null;
  const needsToken = error.code === Code.Unauthenticated || (error.code === Code.PermissionDenied && hasToken);
  return (
    <p class="note problem" role="alert">
      {sentence(error.rawMessage)}{' '}
      {needsToken && (
        <button type="button" class="link" onClick={askForToken}>
          Use the admin token
        </button>
      )}
    </p>
  );
}
