import { DAY, MINUTE, SECOND, systemClock } from '@freshet/clock';
import type { Freshet } from '../freshet.ts';
import { canHeal } from '../retry.ts';
import { ItemCache } from './cache.ts';
import { Holdings } from './holdings.ts';
import { type Connection, EMPTY_SNAPSHOT, nextSnapshot } from './snapshot.ts';
import { Sync, type SyncTarget } from './sync.ts';
import type { ItemSnapshot, ItemStore, ItemStoreOptions } from './types.ts';

/** How late a listener may hear that an item has aged. A beat, unlike one long timer, survives a device's sleep. */
const AGING_BEAT = 10 * SECOND;

const LIVE: Connection = { status: 'live', error: undefined };

/** Opens a timeline that is cached in IndexedDB, shown at once, and kept up to date while it has a listener. */
export function createItemStore(freshet: Freshet, options: ItemStoreOptions = {}): ItemStore {
  const { name = 'freshet', channel = '', feedLinkIds = [], clock = systemClock } = options;
  const limits = limitsOf(options);
  const holdings = new Holdings(new ItemCache(name), limits, clock);
  const listeners = new Set<() => void>();
  let connection: Connection = { status: 'loading', error: undefined };
  let snapshot = EMPTY_SNAPSHOT;
  let announced = snapshot;
  let stopAging: (() => void) | undefined;

  function getSnapshot(): ItemSnapshot {
    snapshot = nextSnapshot(snapshot, holdings.at(clock.now()), connection);
    return snapshot;
  }

  function notify(): void {
    if (getSnapshot() === announced) return;
    announced = snapshot;
    for (const listener of [...listeners]) listener();
  }

  function keepAging(): void {
    stopAging = clock.after(AGING_BEAT, () => {
      keepAging();
      notify();
    });
  }

  function report(state: Connection): void {
    connection = state;
    notify();
  }

  const target: SyncTarget = {
    listed: (items) => holdings.replace(items).then(() => report(LIVE)),
    changed: (items) => holdings.save(items).then(() => report(LIVE)),
    // After the cache has been read, so that nobody sees `offline` with no items and concludes that there are none.
    failed: (error) => void opened.then(() => report({ status: canHeal(error) ? 'offline' : 'refused', error })),
    isWatched: () => listeners.size > 0,
  };
  const selection = { channel, feedLinkIds };
  const sync = new Sync(freshet, target, { ...limits, maxAgeMs: options.maxAgeMs, selection, clock });
  const opened = holdings.open().then(notify);

  return {
    getSnapshot,
    subscribe(listener) {
      const entry = () => listener();
      listeners.add(entry);
      if (listeners.size === 1) {
        keepAging();
        void sync.refresh();
      }
      return () => {
        if (!listeners.delete(entry) || listeners.size > 0) return;
        stopAging?.();
        sync.stop();
      };
    },
    save: (items) => holdings.save(items).then(notify),
    clear: () => holdings.clear().then(notify),
    async refresh() {
      await sync.refresh();
      await opened;
    },
  };
}

function limitsOf(options: ItemStoreOptions) {
  const { maxAgeMs = DAY, retentionMs = 7 * DAY, maxItems = 1000, refreshIntervalMs = 30 * MINUTE } = options;
  const limits = { maxAgeMs, retentionMs, maxItems, refreshIntervalMs };
  for (const [option, value] of Object.entries(limits)) {
    if (!(value >= 1)) throw new RangeError(`${option} must be 1 or more, not ${value}`);
  }
  if (maxAgeMs > retentionMs) {
    throw new RangeError(`maxAgeMs (${maxAgeMs}) cannot be longer than retentionMs (${retentionMs})`);
  }
  return limits;
}
