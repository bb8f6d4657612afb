import { all, type ItemColumns, items, subscriptions, usually } from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';

// An undated entry's time is its first sighting, which may have been for a neighbour. Alone, a subscription would have
// first seen it on subscribing, so its display age and retention count from then. The same goes for an entry whose
// date is later than its first sighting. Each of these needs the item's `subscriptions` row in scope.

type Dated = Pick<ItemColumns, 'id' | 'time' | 'publishedAt'>;

export const hasSightedItems = sql`${subscriptions.sightedTimes} is not null`;

/** The time from which the subscription counts the item's age. */
export const ownTime = ({ id, time, publishedAt }: Dated = items): SQL => sql`(case
  when ${time} = any(${subscriptions.sightedTimes}) and ${id} <> all(${subscriptions.unlistedIds})
  then greatest(${time}, least(${publishedAt}, ${subscriptions.subscribedAt}))
  else ${time} end)`;

/** No item whose own time is after the cutoff has a `time` at or before this, so an index can stop there. */
export const boundOf = (cutoff: SQL): SQL => sql`(case when ${subscriptions.subscribedAt} > ${cutoff}
  then least(${cutoff}, ${subscriptions.sightedTimes}[1] - interval '1 millisecond') else ${cutoff} end)`;

/** Whether the item's own time is after the cutoff. */
export const isAfter = (cutoff: SQL, item: Dated = items): SQL =>
  all(
    sql`${item.time} > ${boundOf(cutoff)}`,
    usually(sql`case when ${hasSightedItems} then ${ownTime(item)} > ${cutoff} else true end`),
  );

/** Whether its own time is at or before the cutoff. */
export const isThrough = (cutoff: SQL): SQL =>
  all(
    sql`${items.time} <= ${cutoff}`,
    usually(sql`case when ${hasSightedItems} then ${ownTime()} <= ${cutoff} else true end`),
  );
