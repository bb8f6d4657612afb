import type { ItemSnapshot, ItemStore } from '@freshet/client';
import { useLayoutEffect, useState } from 'preact/hooks';
import { scrollToPlace } from '../state/place.ts';
import { rememberedPlace, rememberPlace } from '../state/route.ts';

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
    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    let timer: ReturnType<typeof setTimeout> | undefined;
    function onScroll() {
      clearTimeout(timer);
      timer = setTimeout(rememberPlace, SCROLL_PAUSE_MS);
    }
    // A reader who moves before the list is whole has chosen a new place.
    if (sought)
      for (const type of ['wheel', 'touchmove', 'keydown']) addEventListener(type, () => setSought(undefined), options);
    else addEventListener('scroll', onScroll, options);
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, [sought]);
  return !sought;
}
