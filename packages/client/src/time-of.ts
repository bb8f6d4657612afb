import { timestampMs } from '@bufbuild/protobuf/wkt';
import type { FeedItem } from '@freshet/proto';

/**
 * An item's time in milliseconds since the epoch, as `freshnessOf` and `isExpired` take it: the earlier of
 * `publishedAt` and `fetchedAt`. The server states it in `time`; an item with none of the three gives Infinity.
 */
export function timeOf({ time, publishedAt, fetchedAt }: FeedItem): number {
  if (time) return timestampMs(time);
  return Math.min(...[publishedAt, fetchedAt].map((stamp) => (stamp ? timestampMs(stamp) : Infinity)));
}
