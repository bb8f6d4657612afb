import { SECOND } from '@freshet/base/clock';
import { all, type HubPushRow, hubPushes, timeParam } from '@freshet/db';
import { FetchError } from '@freshet/net';
import { sql } from 'drizzle-orm';
import { Counter } from 'prom-client';
import type { CollectorOptions } from '../options.ts';
import { every, type Job } from '../queue/job.ts';
import { Worker } from '../queue/worker.ts';
import { dropPush, type SavedPush, savePush } from './save-push.ts';

const CAPACITY = 4;
/** The feeds service may be another process, so its pushes are looked for. */
const LOOK_INTERVAL = SECOND / 4;
const LEASE = 30 * SECOND;
const MAX_ATTEMPTS = 3;

/** Leases the oldest push of each link, so that a link's pushes are saved in the order in which they came. */
function claimPushes({ db, clock }: CollectorOptions, limit: number): Promise<HubPushRow[]> {
  const { id, heldUntil, attempts } = hubPushes;
  const now = clock.now();
  const isOldest = sql`${id} in (select min(id) from ${hubPushes} group by lease_id)`;
  const picked = db
    .select({ id })
    .from(hubPushes)
    .where(all(isOldest, sql`(${heldUntil} is null or ${heldUntil} <= ${timeParam(now)})`))
    .orderBy(id)
    .limit(limit)
    .for('update', { skipLocked: true });
  return db
    .update(hubPushes)
    .set({ heldUntil: new Date(now + LEASE), attempts: sql`${attempts} + 1` })
    .where(sql`${id} = any(array(${picked}))`)
    .returning();
}

/** Saves the pushes that any copy of the feeds service has accepted. */
export function startSavingPushes(context: CollectorOptions, onSaved: (saved: SavedPush) => void): Job {
  const pushes = new Counter({
    name: 'freshet_websub_pushes_total',
    help: 'Accepted WebSub pushes, by whether they were saved or dropped in favour of a poll.',
    labelNames: ['outcome'],
    registers: [context.metrics],
  });
  const saveOrDrop = (push: HubPushRow) =>
    push.attempts > MAX_ATTEMPTS
      ? dropPush(context, push)
      : savePush(context, push).catch((error) => {
          if (error instanceof FetchError) return dropPush(context, push);
          throw error;
        });

  const worker: Worker<HubPushRow & { host: string }> = new Worker(context, {
    name: 'push',
    capacity: CAPACITY,
    perHost: CAPACITY,
    claim: async ({ free }) => (await claimPushes(context, free)).map((push) => ({ ...push, host: '' })),
    async work(push) {
      const saved = await saveOrDrop(push);
      pushes.inc({ outcome: saved ? 'saved' : 'dropped' });
      if (saved) onSaved(saved);
      worker.wake();
    },
  });
  const looking = every(context, 'push', LOOK_INTERVAL, async () => worker.wake());
  return { stop: () => looking.stop().then(() => worker.stop()) };
}
