import { sql } from 'drizzle-orm';
import { index, integer, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant, int8 } from '../column-types.ts';
import { leaseColumns } from './coordination.ts';

/** Background work that is still to do. It is queued in the transaction that calls for it, so a crash loses none. */
export const tasks = pgTable(
  'tasks',
  {
    kind: text('kind', { enum: ['look_up', 'warm', 'story', 'full_text', 'icon', 'hub_request'] }).notNull(),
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
