import { Code, type ConnectError, createFreshet } from '@freshet/client';
import { BASE_URL } from './state/saved.ts';
import { useAction } from './state/use-action.ts';
import { onSubmit } from './ui/form.ts';
import { sentence } from './words.ts';

interface Props {
  onAccepted(token: string): void;
  onSignOut?: (() => void) | undefined;
}

/** Tries a token before handing it on, so that a mistyped one never replaces a good one. */
export function TokenForm({ onAccepted, onSignOut }: Props) {
  const action = useAction();
  const check = onSubmit((field) =>
    action.run(async () => {
      await createFreshet({ baseUrl: BASE_URL, token: field('token') }).feeds.fetchFeeds({ pageSize: 1 });
      onAccepted(field('token'));
    }),
  );
  return (
    <form class="form" onSubmit={check}>
      <label class="field">
        Token
        <input type="password" name="token" required autofocus autocomplete="current-password" />
      </label>
      <p class="quiet">The read token shows items. The admin token also manages feeds. It is kept in this browser.</p>
      {action.error && (
        <p class="note problem" role="alert">
          {explain(action.error)}
        </p>
      )}
      <div class="actions">
        {onSignOut && (
          <button type="button" class="button" onClick={onSignOut}>
            Sign out
          </button>
        )}
        <button type="submit" class="button primary" aria-busy={action.isBusy}>
          Continue
        </button>
      </div>
    </form>
  );
}

function explain(error: ConnectError): string {
  return error.code === Code.Unauthenticated ? 'The server does not know that token.' : sentence(error.rawMessage);
}
