import { createFreshet, createItemStore, type Freshet, type ItemSnapshot, type ItemStore } from '@freshet/client';
import { createContext } from 'preact';
import { useContext, useEffect, useReducer } from 'preact/hooks';
import { BASE_URL } from './saved.ts';

/** The most items that the page keeps for offline use. */
export const CACHED_ITEMS = 1000;

/** The server, as one token sees it. */
export interface Session {
  freshet: Freshet;
  store: ItemStore;
  hasToken: boolean;
  askForToken(): void;
}

export function openSession(token: string | undefined, askForToken: () => void): Session {
  const freshet = createFreshet({ baseUrl: BASE_URL, token });
  const store = createItemStore(freshet, { name: `freshet ${BASE_URL.pathname}`, maxItems: CACHED_ITEMS });
  return { freshet, store, hasToken: token !== undefined, askForToken };
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('useSession was called outside SessionContext');
  return session;
}

/** A hidden tab lets go of its stream: over HTTP/1.1, a browser's tabs share six connections to a server. */
export function useSnapshot(store: ItemStore): ItemSnapshot {
  const [, rerender] = useReducer<number, void>((count) => count + 1, 0);
  useEffect(() => {
    let unsubscribe: (() => void) | undefined;
    const follow = () => {
      unsubscribe?.();
      unsubscribe = document.hidden ? undefined : store.subscribe(rerender);
      rerender();
    };
    follow();
    document.addEventListener('visibilitychange', follow);
    addEventListener('online', store.refresh);
    return () => {
      unsubscribe?.();
      document.removeEventListener('visibilitychange', follow);
      removeEventListener('online', store.refresh);
    };
  }, [store]);
  return store.getSnapshot();
}
