import { LRUCache } from 'lru-cache';
import type { Clock } from './clock.ts';

type Options<Key extends {}, Value extends {}> = LRUCache.Options<Key, Value, unknown>;

/** A bounded cache whose `ttl` goes by the injected clock. */
export const expiringCache = <Key extends {}, Value extends {}>(clock: Clock, options: Options<Key, Value>) =>
  new LRUCache<Key, Value>({ ...options, ttlResolution: 0, perf: { now: () => clock.now() } });
