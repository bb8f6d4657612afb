import { boolean, doublePrecision, integer, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { instant, int8, type Sealed, sealed } from '../column-types.ts';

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

/** The keys that encrypt secrets when no keys are set, each once for every admin token that opens it. */
export const dataKeys = pgTable('data_keys', {
  id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
  /** How a secret that this key encrypted begins. */
  label: text('label').notNull(),
  /** The key, encrypted under what scrypt makes of the token with `salt` and `cost`. */
  wrapped: text('wrapped').$type<Sealed>().notNull(),
  salt: text('salt').notNull(),
  cost: integer('cost').notNull(),
  /** Whether the token is on its way out. The row goes when a copy starts with its successor alone. */
  isPrevious: boolean('is_previous').notNull(),
});

export type DataKeyRow = typeof dataKeys.$inferSelect;
