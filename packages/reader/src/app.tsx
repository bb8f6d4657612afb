import { SignInPage } from './account/sign-in.tsx';
import { useSignIn } from './account/use-sign-in.ts';
import { PlayerProvider } from './player/player.tsx';
import { Reader } from './reader.tsx';
import { DirectoryContext, SessionContext } from './state/context.ts';
import { NO_DIRECTORY } from './state/directory.ts';
import { useStore } from './state/use-store.ts';

/** Shows the reader once the server accepts the token, or needs none. */
export function App() {
  const { session, wasRefused, setToken } = useSignIn();
  const snapshot = useStore(session?.directory);
  if (!session) return <SignInPage wasRefused={wasRefused} onAccepted={setToken} />;
  // On a first visit it is not yet known which of the two to show.
  if (!session.token && !snapshot?.directory && !snapshot?.error) return null;
  return (
    <SessionContext.Provider key={session.token} value={session}>
      <DirectoryContext.Provider value={snapshot?.directory ?? NO_DIRECTORY}>
        <PlayerProvider>
          <Reader directoryError={snapshot?.error} setToken={setToken} />
        </PlayerProvider>
      </DirectoryContext.Provider>
    </SessionContext.Provider>
  );
}
