import { MINUTE, systemClock } from '@freshet/base/clock';
import type { Freshet } from '../freshet.ts';
import { listRules, requestOf } from './list-rules.ts';
import { type LiveList, openLiveList } from './live-list.ts';
import { Session } from './session.ts';
import type { ItemViews, ItemViewsOptions, ViewSelection } from './types.ts';
import { ViewCache } from './view-cache.ts';

/** Beyond this many, the views without a listener that were asked for longest ago leave memory. */
const MAX_VIEWS_IN_MEMORY = 20;

/** The same for selections that mean the same. */
function keyOf(selection: ViewSelection): string {
  const { maxAgeMs, keepChanged = false } = selection;
  return JSON.stringify({ ...requestOf(selection), maxAge: String(maxAgeMs), keepChanged });
}

/** Opens the lists of an app: any selection as one live, pageable list, shown at once from IndexedDB. */
export function createItemViews(freshet: Freshet, options: ItemViewsOptions = {}): ItemViews {
  const { name = 'freshet views', clock = systemClock } = options;
  const { pageSize = 50, maxItems = 5000, refreshIntervalMs = 30 * MINUTE } = options;
  const session = new Session(freshet);
  const cache = new ViewCache(name, clock);
  const lists = new Map<string, LiveList>();

  function open(selection: ViewSelection, key: string): LiveList {
    const { maxAgeMs = Infinity } = selection;
    const rules = listRules(selection, { maxAgeMs, retentionMs: maxAgeMs, maxItems, pageSize, refreshIntervalMs });
    return openLiveList({ freshet, session, rules, clock, cacheOf: (accountKey) => cache.of([accountKey, key]) });
  }

  const otherTabs: BroadcastChannel & { unref?(): void } = new BroadcastChannel(`${name} sign-out`);
  async function forgetHere(): Promise<void> {
    otherTabs.close();
    await Promise.all([cache.delete(), session.end()]);
  }
  // The tab that signed out hears of a failure to delete.
  otherTabs.onmessage = () => forgetHere().catch(() => undefined);
  // In Node an open channel would keep the process alive.
  otherTabs.unref?.();

  return {
    view(selection = {}) {
      const key = keyOf(selection);
      const list = lists.get(key) ?? open({ ...selection }, key);
      lists.delete(key);
      for (const [idleKey, idle] of lists)
        if (lists.size >= MAX_VIEWS_IN_MEMORY && idle.release()) lists.delete(idleKey);
      lists.set(key, list);
      return list.store;
    },
    updateItems: (itemIds, state) => session.updateItems(itemIds, state),
    forget() {
      if (!session.hasEnded) otherTabs.postMessage('forget');
      return forgetHere();
    },
  };
}
