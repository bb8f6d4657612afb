import { SECOND } from '@freshet/base/clock';
import { all, type HubPushRow, hubPushes, Leases } from '@freshet/db';
import { FetchError } from '@freshet/net';
import { type SQL, sql } from 'drizzle-orm';
import { Counter } from 'prom-client';
import type { CollectorOptions } from '../options.ts';
import type { Job } from '../queue/job.ts';
import { Worker } from '../queue/worker.ts';
import { dropPush, type SavedPush, savePush } from './save-push.ts';

const CAPACITY = 4;
const MAX_ATTEMPTS = 3;

const leases = new Leases(hubPushes, hubPushes.id, 30 * SECOND);

/** Only the oldest push of each link is, so that a link's pushes are saved in the order in which they came. */
const isReady = (now: number): SQL =>
  all(sql`${hubPushes.id} in (select min(id) from ${hubPushes} group by lease_id)`, leases.isFree(now));

function claimPushes({ db, clock }: CollectorOptions, count: number): Promise<HubPushRow[]> {
  const now = clock.now();
  const picked = leases.pick(isReady(now), { count, orderBy: hubPushes.id });
  return leases.take(db, now, picked, { attempts: sql`${hubPushes.attempts} + 1` }).returning();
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

  const worker: Worker<HubPushRow> = new Worker(context, {
    name: 'push',
    capacity: CAPACITY,
    isDue: (now) => sql`exists (select from ${hubPushes} where ${isReady(now)})`,
    claim: (count) => claimPushes(context, count),
    async work(push) {
      const saved = await saveOrDrop(push);
      pushes.inc({ outcome: saved ? 'saved' : 'dropped' });
      if (saved) onSaved(saved);
      worker.wake();
    },
  });
  return worker;
}
