import type { FeedItem } from '@freshet/client';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const NEAR_TOP_PX = 200;

/** While the user is scrolled down, items that would push the cards about are held back and counted. */
export function useHeldBack(items: readonly FeedItem[], isEnabled: boolean) {
  const [isAtTop, setAtTop] = useState(true);
  const shown = useRef(new Set<string>());
  useLayoutEffect(() => {
    const onScroll = () => setAtTop(scrollY < NEAR_TOP_PX);
    addEventListener('scroll', onScroll);
    return () => removeEventListener('scroll', onScroll);
  }, []);

  const lastShown = items.findLastIndex(({ id }) => shown.current.has(id));
  // A story stays on show when another of its sources comes to stand for it.
  const wasShown = ({ id, storyId }: FeedItem) => shown.current.has(id) || shown.current.has(`story ${storyId}`);
  const steady = isAtTop || !isEnabled ? items : items.filter((item, index) => index > lastShown || wasShown(item));
  shown.current = new Set(steady.flatMap(({ id, storyId }) => (storyId ? [id, `story ${storyId}`] : [id])));
  return { steady, heldBack: items.length - steady.length };
}
