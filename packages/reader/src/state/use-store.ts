import { useLayoutEffect, useReducer } from 'preact/hooks';

interface Store<Snapshot> {
  subscribe(listener: () => void): () => void;
  getSnapshot(): Snapshot;
  refresh(): unknown;
}

/** Follows a store. A hidden tab lets go of it: over HTTP/1.1, a browser's tabs share six connections to a server. */
export function useStore<Snapshot>(store: Store<Snapshot>): Snapshot;
export function useStore<Snapshot>(store: Store<Snapshot> | undefined): Snapshot | undefined;
export function useStore<Snapshot>(store: Store<Snapshot> | undefined): Snapshot | undefined {
  const [, rerender] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => {
    if (!store) return;
    let unsubscribe: (() => void) | undefined;
    const follow = () => {
      unsubscribe?.();
      unsubscribe = document.hidden ? undefined : store.subscribe(rerender);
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
  return store?.getSnapshot();
}
