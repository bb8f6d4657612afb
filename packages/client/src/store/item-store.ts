import { DAY, MINUTE, systemClock } from '@freshet/base/clock';
import type { Freshet } from '../freshet.ts';
import { ItemCache } from './cache.ts';
import { ignoresAge, listRules } from './list-rules.ts';
import { openLiveList } from './live-list.ts';
import { Session } from './session.ts';
import type { ItemStore, ItemStoreOptions } from './types.ts';

/** Opens one timeline that is cached whole in IndexedDB, shown at once, and kept up to date while it has a listener. */
export function createItemStore(freshet: Freshet, options: ItemStoreOptions = {}): ItemStore {
  const { name = 'freshet', maxItems = 1000, refreshIntervalMs = 30 * MINUTE, clock = systemClock } = options;
  const defaultAge = ignoresAge(options) ? Infinity : DAY;
  const { maxAgeMs = defaultAge, retentionMs = 7 * defaultAge } = options;
  const rules = listRules(options, { maxAgeMs, retentionMs, maxItems, pageSize: maxItems, refreshIntervalMs });
  const cacheOf = (accountKey: string) => new ItemCache(accountKey ? `${name}\n${accountKey}` : name);
  return openLiveList({ freshet, session: new Session(freshet), rules, cacheOf, clock }).store;
}
