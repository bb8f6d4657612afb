import { sql } from 'drizzle-orm';
import { boolean, doublePrecision, index, integer, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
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

/** Background work that is still to do. It is queued in the transaction that calls for it, so a crash loses none. */
export const tasks = pgTable(
  'tasks',
  {
    kind: text('kind', {
      enum: ['look_up', 'warm', 'story', 'full_text', 'icon', 'hub_request', 'backfill'],
    }).notNull(),
    /** An item, a feed link or a hub lease, as the kind says. A task whose subject has gone is dropped when its turn comes. */
    subjectId: int8('subject_id').notNull(),
    /** Of one host's tasks, those with the newest subject go first. */
    subjectTime: instant('subject_time').notNull(),
    /** The host that the task will ask; empty when it asks none. */
    host: text('host').notNull(),
    /** The order of queueing. */
    position: int8('position').generatedAlwaysAsIdentity(),
    attempts: integer('attempts').notNull().default(0),
    // A back-off is a lease that nobody holds. `leasedUntil` is null when the task is ready.
    ...leaseColumns(),
    /** Why the task is waiting for another attempt. */
    lastError: text('last_error'),
  },
  (task) => [
    primaryKey({ columns: [task.kind, task.subjectId] }),
    index('tasks_ready').on(task.kind, task.position).where(sql`${task.leasedUntil} is null`),
    index('tasks_ready_by_host').on(task.kind, task.host, task.subjectTime).where(sql`${task.leasedUntil} is null`),
    index('tasks_held').on(task.kind, task.leasedUntil).where(sql`${task.leasedUntil} is not null`),
  ],
);

export type TaskKind = (typeof tasks.$inferSelect)['kind'];
