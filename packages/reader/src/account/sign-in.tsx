import { formatSize } from '@freshet/base/bytes';
import { Code, ConnectError, createFreshet, type GetUsageResponse, Role } from '@freshet/client';
import { useEffect, useState } from 'preact/hooks';
import { currentRoute, listOf, navigate } from '../state/route.tsx';
import { useCanChange, useDirectory, useSession } from '../state/session.ts';
import { BASE_URL } from '../state/storage.ts';
import { Button } from '../ui/buttons.tsx';
import { Dialog, Pairs } from '../ui/dialog.tsx';
import { Field, type Fields, Form, Problem, useAction } from '../ui/form.tsx';

interface Props {
  onAccepted(token: string): void;
}

/** Tries a key or a token before handing it on. */
function SignInForm({ onAccepted }: Props) {
  async function check(fields: Fields, signal: AbortSignal) {
    const token = fields.text('token');
    if (!/^[ -~]+$/.test(token)) throw new ConnectError('no header can carry it', Code.Unauthenticated);
    await createFreshet({ baseUrl: BASE_URL, token }).accounts.getCaller({}, { signal });
    onAccepted(token);
  }
  return (
    <Form action={useAction()} submitLabel="Sign in" onSubmit={check}>
      <Field
        label="API key or token"
        hint="Whoever runs this server can give you one. It is kept in this browser until you sign out."
        type="password"
        name="token"
        required
        autofocus
        autocomplete="current-password"
      />
    </Form>
  );
}

export function SignInPage({ wasRefused, onAccepted }: Props & { wasRefused: boolean }) {
  return (
    <main class="gate">
      <img src="icon.svg" width={48} height={48} alt="" />
      <h1>Sign in to Freshet</h1>
      {wasRefused && <p class="note">You were signed out, because your key or token has expired or was withdrawn.</p>}
      <SignInForm onAccepted={onAccepted} />
    </main>
  );
}

const RIGHTS: Record<Role, string> = {
  [Role.UNSPECIFIED]: '',
  [Role.ADMIN]: 'You can read, mark and save items, and manage feeds, as the server’s administrator.',
  [Role.MEMBER]: 'You can read, mark and save items, and manage your feeds.',
  [Role.READER]: 'You can read, but not change anything.',
};

const asCount = (count: number | bigint) => count.toLocaleString('en');
const asSize = (bytes: bigint) => formatSize(Number(bytes), ' ');

/** What the account holds, beside its limits. A limit of 0 is none. */
function Usage() {
  const { accounts } = useSession().freshet;
  const action = useAction();
  const [{ usage, limits }, setResponse] = useState<Partial<GetUsageResponse>>({});
  useEffect(() => void action.run(() => accounts.getUsage({}).then(setResponse)), []);
  if (!usage) return <Problem error={action.error} />;
  const facts = {
    Feeds: asCount(usage.links) + (limits?.maxLinks ? ` of ${asCount(limits.maxLinks)}` : ''),
    Items: asCount(usage.items),
    Storage: asSize(usage.bytes) + (limits?.maxBytes ? ` of ${asSize(limits.maxBytes)}` : ''),
  };
  return <Pairs pairs={Object.entries(facts)} />;
}

export function AccountPanel({ setToken }: { setToken(token: string | undefined): void }) {
  const { token } = useSession();
  const { account, role } = useDirectory();
  const canChange = useCanChange();
  function signIn(accepted: string) {
    navigate(listOf(currentRoute()));
    setToken(accepted);
  }
  return (
    <Dialog title={token ? 'Account' : 'Sign in'}>
      {token ? (
        <div class="form">
          <p>
            Signed in as <strong dir="auto">{account}</strong>. {RIGHTS[role]}
          </p>
          {canChange && <Usage />}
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
