import type { FeedItem } from '@freshet/client';
import { useEffect, useRef, useState } from 'preact/hooks';

const NEAR_TOP_PX = 200;

/** While the user is scrolled down, items that would push the cards about are held back and counted. */
export function useHeldBack(items: FeedItem[]): { steady: FeedItem[]; heldBack: number } {
  const [isAtTop, setAtTop] = useState(true);
  const shown = useRef(new Set<string>());
  useEffect(() => {
    const onScroll = () => setAtTop(scrollY < NEAR_TOP_PX);
    addEventListener('scroll', onScroll);
    return () => removeEventListener('scroll', onScroll);
  }, []);

  const lastShown = items.findLastIndex(({ id }) => shown.current.has(id));
  const steady = isAtTop ? items : items.filter(({ id }, index) => index > lastShown || shown.current.has(id));
  shown.current = new Set(steady.map(({ id }) => id));
  return { steady, heldBack: items.length - steady.length };
}
