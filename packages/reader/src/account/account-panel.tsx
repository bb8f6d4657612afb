import { Role } from '@freshet/client';
import { useDirectory, useSession } from '../state/context.ts';
import { closeOverlay, currentRoute, listOf, navigate } from '../state/route.ts';
import { Button } from '../ui/buttons.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { SignInForm } from './sign-in.tsx';

const RIGHTS: Record<Role, string> = {
  [Role.UNSPECIFIED]: '',
  [Role.ADMIN]: 'You can read, mark and save items, and manage feeds, as the server’s administrator.',
  [Role.MEMBER]: 'You can read, mark and save items, and manage your feeds.',
  [Role.READER]: 'You can read, but not change anything.',
};

export function AccountPanel({ setToken }: { setToken(token: string | undefined): void }) {
  const { token } = useSession();
  const { account, role } = useDirectory();
  function signIn(accepted: string) {
    navigate(listOf(currentRoute()));
    setToken(accepted);
  }
  return (
    <Dialog title={token ? 'Account' : 'Sign in'} onClose={closeOverlay}>
      {token ? (
        <div class="form">
          <p>
            Signed in as <strong dir="auto">{account}</strong>. {RIGHTS[role]}
          </p>
          <p class="quiet">Signing out deletes what this browser has kept, in every tab.</p>
          <div class="actions">
            <Button onClick={() => setToken(undefined)}>Sign out</Button>
          </div>
        </div>
      ) : (
        <SignInForm onAccepted={signIn} />
      )}
    </Dialog>
  );
}
