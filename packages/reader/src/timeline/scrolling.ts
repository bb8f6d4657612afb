import type { FeedItem, ItemSnapshot, ItemStore } from '@freshet/client';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { listen } from '../state/hooks.ts';
import { scrollToPlace } from '../state/place.ts';
import { rememberedPlace, rememberPlace } from '../state/route.tsx';

/** Browsers limit how often a page may write to its history. */
const SCROLL_PAUSE_MS = 150;

/**
 * Returns to the place that the history entry remembers, loading as much of the list as that takes, and from then on
 * keeps the entry up to date. Says whether it has arrived.
 */
export function usePlace(view: ItemStore, snapshot: ItemSnapshot): boolean {
  const [sought, setSought] = useState(rememberedPlace);
  useLayoutEffect(() => void scrollTo(0, 0), []);

  useLayoutEffect(() => {
    if (!sought) return;
    const { items, status, hasMore, isLoadingMore } = snapshot;
    const isFound = scrollToPlace(sought);
    // The server's list may put other cards above those from the cache.
    if (status === 'loading' || isLoadingMore) return;
    // Cards must also fill the window below the place, or the page is too short to scroll that far.
    const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
    if ((!isFound || isAtEnd) && status === 'live' && hasMore && items.length < sought.reach) void view.loadMore();
    else setSought(undefined);
  }, [sought, snapshot]);

  useLayoutEffect(() => {
    // A reader who moves before the list is whole has chosen a new place.
    if (sought) return listen(window, ['wheel', 'touchmove', 'keydown'], () => setSought(undefined));
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stopListening = listen(window, ['scroll'], () => {
      clearTimeout(timer);
      timer = setTimeout(rememberPlace, SCROLL_PAUSE_MS);
    });
    return () => {
      stopListening();
      clearTimeout(timer);
    };
  }, [sought]);
  return !sought;
}

const NEAR_TOP_PX = 200;

/** While the user is scrolled down, items that would push the cards about are held back and counted. */
export function useHeldBack(items: readonly FeedItem[], isEnabled: boolean) {
  const [isAtTop, setAtTop] = useState(true);
  const shown = useRef(new Set<string>());
  useLayoutEffect(() => listen(window, ['scroll'], () => setAtTop(scrollY < NEAR_TOP_PX)), []);

  const lastShown = items.findLastIndex(({ id }) => shown.current.has(id));
  // A story stays on show when another of its sources comes to stand for it.
  const wasShown = ({ id, storyId }: FeedItem) => shown.current.has(id) || shown.current.has(`story ${storyId}`);
  const steady = isAtTop || !isEnabled ? items : items.filter((item, index) => index > lastShown || wasShown(item));
  shown.current = new Set(steady.flatMap(({ id, storyId }) => (storyId ? [id, `story ${storyId}`] : [id])));
  return { steady, heldBack: items.filter(({ id }) => !shown.current.has(id)) };
}
