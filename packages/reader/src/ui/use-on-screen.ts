import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';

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
