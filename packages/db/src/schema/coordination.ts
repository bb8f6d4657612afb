import { doublePrecision, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { instant, sealed } from '../column-types.ts';

/** Who holds a row, and until when. See `Leases`. */
export const leaseColumns = () => ({ leaseToken: uuid('lease_token'), leasedUntil: instant('leased_until') });

/** The token buckets that copies share. Times are milliseconds since the epoch; fast rates need the fraction. */
export const hostLanes = pgTable(
  'host_lanes',
  {
    lane: text('lane').notNull(),
    host: text('host').notNull(),
    /** When the bucket will be full again. */
    fullAt: doublePrecision('full_at').notNull().default(0),
    pausedUntil: doublePrecision('paused_until').notNull().default(0),
  },
  (row) => [primaryKey({ columns: [row.lane, row.host] })],
);

/** Pages and images that some copy is fetching right now. */
export const fetchLeases = pgTable('fetch_leases', {
  key: text('key').primaryKey(),
  ...leaseColumns(),
});

/** Secrets that are made once and shared by all copies. */
export const secrets = pgTable('secrets', {
  name: text('name').primaryKey(),
  value: sealed('value').notNull(),
});
