import { useLayoutEffect } from 'preact/hooks';

/** Binds single keys, except while the user is typing or holds a modifier. */
export function useKeys(bindings: Record<string, (() => unknown) | undefined>, isEnabled = true): void {
  useLayoutEffect(() => {
    if (!isEnabled) return;
    const onKeyDown = (event: KeyboardEvent) => {
      const isTyping = event.target instanceof HTMLInputElement && event.target.type !== 'range';
      const action = bindings[event.key];
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  });
}
