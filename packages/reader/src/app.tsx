import { Code } from '@freshet/client';
import { useMemo, useState } from 'preact/hooks';
import { Reader } from './reader.tsx';
import { load, save } from './state/saved.ts';
import { openSession, SessionContext, useSnapshot } from './state/session.ts';
import { TokenForm } from './token-form.tsx';
import { Dialog } from './ui/dialog.tsx';

/** Holds the token, and shows the reader once the server accepts it or needs none. */
export function App() {
  // An object, so that entering the same token again also starts a new session.
  const [login, setLogin] = useState(() => ({ token: load<string>('token') }));
  const [isAsking, setAsking] = useState(false);
  const session = useMemo(() => openSession(login.token, () => setAsking(true)), [login]);
  const snapshot = useSnapshot(session.store);

  function signIn(token: string | undefined) {
    save('token', token);
    setLogin({ token });
    setAsking(false);
  }

  function signOut() {
    signIn(undefined);
    save('directory', undefined);
    void session.store.clear();
  }

  if (snapshot.error?.code === Code.Unauthenticated) {
    return (
      <main class="gate">
        <img src="icon.svg" width={48} height={48} alt="" />
        <h1>This Freshet needs a token</h1>
        <TokenForm onAccepted={signIn} onSignOut={session.hasToken ? signOut : undefined} />
      </main>
    );
  }
  return (
    <SessionContext.Provider value={session}>
      <Reader snapshot={snapshot} />
      {isAsking && (
        <Dialog title="Use a token" onClose={() => setAsking(false)}>
          <TokenForm onAccepted={signIn} onSignOut={session.hasToken ? signOut : undefined} />
        </Dialog>
      )}
    </SessionContext.Provider>
  );
}
