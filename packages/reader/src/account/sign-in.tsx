import { Code, ConnectError, createFreshet } from '@freshet/client';
import { BASE_URL } from '../state/storage.ts';
import { Field, type Fields, Form } from '../ui/form.tsx';
import { useAction } from '../ui/use-action.ts';

interface Props {
  onAccepted(token: string): void;
}

/** Tries a key or a token before handing it on. */
export function SignInForm({ onAccepted }: Props) {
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
