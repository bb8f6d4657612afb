import { systemClock } from '@freshet/base/clock';
import type { Context, RefObject } from 'preact';
import { useContext, useEffect, useLayoutEffect, useReducer, useState } from 'preact/hooks';

/** Listens for events until the returned function is called, which suits an effect. */
export function listen(target: EventTarget, types: string[], listener: () => unknown): () => void {
  for (const type of types) target.addEventListener(type, listener, { passive: true });
  return () => {
    for (const type of types) target.removeEventListener(type, listener);
  };
}

/** The value of a context that has no default. */
export function useProvided<Value>(context: Context<Value | undefined>): Value {
  const value = useContext(context);
  if (!value) throw new Error('a context was used outside its provider');
  return value;
}

export const useRerender = () => useReducer<number, void>((count) => count + 1, 0)[1];

interface Store<Snapshot> {
  subscribe(listener: () => void, options: { resumes: boolean }): () => void;
  getSnapshot(): Snapshot;
}

/** Follows a store. A hidden tab lets go of it: over HTTP/1.1, a browser's tabs share six connections to a server. */
export function useStore<Snapshot>(store: Store<Snapshot>): Snapshot;
export function useStore<Snapshot>(store: Store<Snapshot> | undefined): Snapshot | undefined;
export function useStore<Snapshot>(store: Store<Snapshot> | undefined): Snapshot | undefined {
  const rerender = useRerender();
  useLayoutEffect(() => {
    if (!store) return;
    let unsubscribe: (() => void) | undefined;
    const follow = (resumes: boolean) => {
      unsubscribe?.();
      unsubscribe = document.hidden ? undefined : store.subscribe(rerender, { resumes });
    };
    follow(false);
    const resume = () => follow(true);
    const stops = [listen(document, ['visibilitychange'], resume), listen(window, ['online'], resume)];
    return () => {
      for (const stop of [unsubscribe, ...stops]) stop?.();
    };
  }, [store]);
  return store?.getSnapshot();
}

/** Binds single keys, except while the user is typing or holds a modifier. */
export function useKeys(bindings: Record<string, (() => unknown) | undefined>, isEnabled = true): void {
  useLayoutEffect(() => {
    if (!isEnabled) return;
    const onKeyDown = (event: KeyboardEvent) => {
      const isTyping =
        event.target instanceof Element && event.target.matches('input:not([type=range]), textarea, select');
      const action = bindings[event.key];
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  });
}

const TICK_MS = 20_000;

/** The time, as of a recent tick, so that ages move on without a reload. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return now;
}

/** Whether an element is on screen, or within `margin` of it. It is watched only while `isEnabled`. */
export function useOnScreen(ref: RefObject<Element | null>, margin: string, isEnabled = true): boolean {
  const [isOnScreen, setOnScreen] = useState(false);
  useEffect(() => {
    if (!isEnabled || !ref.current) return;
    const observer = new IntersectionObserver((entries) => setOnScreen(entries.at(-1)?.isIntersecting ?? false), {
      rootMargin: margin,
    });
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, [ref, margin, isEnabled]);
  return isEnabled && isOnScreen;
}

/** Whether a condition has held for that long. */
export function useHasLasted(holds: boolean, ms: number): boolean {
  const [hasLasted, setLasted] = useState(false);
  useEffect(() => {
    setLasted(false);
    return holds ? systemClock.after(ms, () => setLasted(true)) : undefined;
  }, [holds, ms]);
  return holds && hasLasted;
}
