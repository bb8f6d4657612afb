import { MINUTE, SECOND } from '@freshet/clock';
import { feedLinks, items, itemTasks, type TaskKind } from '@freshet/db';
import { FetchError } from '@freshet/fetch';
import { cutoffOf } from '@freshet/links';
import { and, eq, isNull, lte, or, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { type FreeSlots, isHostPaused, mayTakeHost, withinSlots } from '../queue/free-slots.ts';
import { Worker } from '../queue/worker.ts';

export type TaskItem = Awaited<ReturnType<typeof claimTasks>>[number];

const CAPACITY = 64;
const PER_HOST = 8;
/** It need not be renewed: a task that is claimed twice finds the other's result in the cache. */
const LEASE = MINUTE;

/** Leases tasks, newest item first. */
function claimTasks({ db, clock, settings }: CollectorOptions, kind: TaskKind, slots: FreeSlots) {
  const now = clock.now();
  const isKind = eq(itemTasks.kind, kind);
  const isFree = or(isNull(itemTasks.leasedUntil), lte(itemTasks.leasedUntil, new Date(now)));
  const due = sql`
    select item_id as id, host, -extract(epoch from item_time) as rank from ${itemTasks}
    where ${and(isKind, isFree, mayTakeHost(slots, itemTasks.host))} and not ${isHostPaused('background', itemTasks.host, now)}
    order by item_time desc limit ${slots.free} for update skip locked`;
  const claimed = db.$with('claimed').as(
    db
      .update(itemTasks)
      .set({ leasedUntil: new Date(now + LEASE) })
      .where(and(isKind, sql`${itemTasks.itemId} = any(${withinSlots(slots, due)})`))
      .returning({ itemId: itemTasks.itemId, host: itemTasks.host }),
  );
  const { id, feedLinkId, url, fetchedAt, ogImageUrl, description } = items;
  const isOnDisplay = sql<boolean>`${items.time} > ${cutoffOf('displayMaxAge', settings, now)}`;
  return db
    .with(claimed)
    .select({ id, feedLinkId, url, fetchedAt, ogImageUrl, description, isOnDisplay, host: claimed.host })
    .from(claimed)
    .innerJoin(items, eq(items.id, claimed.itemId))
    .innerJoin(feedLinks, eq(feedLinks.id, items.feedLinkId))
    .orderBy(sql`${items.time} desc`);
}

/** Works through the `item_tasks` of one kind. A task is done once it has been tried, whatever the publisher said. */
export function startItemTasks(
  context: CollectorOptions,
  { name, kind, work }: { name: string; kind: TaskKind; work(item: TaskItem): Promise<void> },
): Worker<TaskItem> {
  const { db, clock } = context;
  return new Worker(context, {
    name,
    capacity: CAPACITY,
    perHost: PER_HOST,
    claim: (slots) => claimTasks(context, kind, slots),
    async work(item) {
      const task = and(eq(itemTasks.itemId, item.id), eq(itemTasks.kind, kind));
      try {
        await work(item);
      } catch (error) {
        if (!(error instanceof FetchError)) throw error;
        if (error.kind === 'busy') {
          const leasedUntil = new Date(error.retryAt ?? clock.now() + SECOND);
          await db.update(itemTasks).set({ leasedUntil }).where(task);
          return;
        }
      }
      await db.delete(itemTasks).where(task);
    },
  });
}
