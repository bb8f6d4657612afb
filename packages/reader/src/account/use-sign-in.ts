import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { navigate } from '../state/route.tsx';
import { openSession, type Session } from '../state/session.ts';
import { load, save, storageName } from '../state/storage.ts';

/** Holds the session of the saved token. With no token it tries to go without, which some servers allow. */
export function useSignIn() {
  // Whether the last token was dropped because the server refused it.
  const [wasRefused, setRefused] = useState(false);
  // Unset while the server lets nobody in without a token.
  const [session, setSession] = useState<Session | undefined>(() => open(load('token')));
  // Callbacks outlive a render, and two may come before the next.
  const latest = useRef(session);

  function open(token: string | undefined): Session {
    return openSession(token, () => {
      if (token) {
        setToken(undefined);
        setRefused(true);
      } else replaceSession(() => undefined);
    });
  }

  /** The old session is closed first, so that the new one reads nothing that it saved. */
  function replaceSession(next: () => Session | undefined): void {
    latest.current?.close();
    // The address may name a search or a channel of the account that has left.
    if (latest.current?.token) navigate({}, { replace: true });
    document.title = 'Freshet';
    latest.current = next();
    setSession(latest.current);
  }

  /** Signs in, or out with undefined, in every tab. */
  function setToken(token: string | undefined): void {
    save('token', token);
    setRefused(false);
    replaceSession(() => open(token));
  }

  useLayoutEffect(() => {
    function followOtherTabs() {
      const token = load<string>('token');
      if (token !== latest.current?.token) replaceSession(() => open(token));
    }
    addEventListener('storage', ({ key }) => (key === null || key === storageName('token')) && followOtherTabs());
    // A page that Back brings out of the browser's memory has missed those events.
    addEventListener('pageshow', ({ persisted }) => persisted && followOtherTabs());
  }, []);
  return { session, wasRefused, setToken };
}
