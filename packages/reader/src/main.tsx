import './styles/index.css';
import { render } from 'preact';
import { SignInPage } from './account/sign-in.tsx';
import { useSignIn } from './account/use-sign-in.ts';
import { PlayerProvider } from './player/player.tsx';
import { Reader } from './reader.tsx';
import { NO_DIRECTORY } from './state/directory.ts';
import { useStore } from './state/hooks.ts';
import { DirectoryContext, SessionContext } from './state/session.ts';

/** Shows the reader once the server accepts the token, or needs none. */
function App() {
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

render(<App />, document.body);

// Browsers offer service workers only on https and localhost. Elsewhere the page itself needs the server to load.
navigator.serviceWorker?.register('service-worker.js').catch((cause) => console.warn('No offline start:', cause));
