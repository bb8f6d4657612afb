import { MINUTE, SECOND } from '@freshet/base/clock';
import {
  all,
  feedLinks,
  type HubPushRow,
  hubLeases,
  hubPushes,
  intervalOf,
  isOneOf,
  Leases,
  timeParam,
} from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { requestPolls } from '../polling/request-polls.ts';
import { type Job, whenWoken } from '../queue/job.ts';
import { Worker } from '../queue/worker.ts';
import { savePush } from './save-push.ts';

type OnSaved = (counts: { added: number; updated: number }) => void;

const CAPACITY = 4;

const leases = new Leases(hubPushes, hubPushes.id, 30 * SECOND);

/** Only the oldest push of each link is, so that a link's pushes are saved in the order in which they came. */
const isReady = (now: number): SQL =>
  all(sql`${hubPushes.id} in (select min(id) from ${hubPushes} group by lease_id)`, leases.isFree(now));

/** Saves the pushes that any copy of the feeds service has accepted. */
export function startSavingPushes(context: CollectorOptions, onSaved: OnSaved): Job {
  const pushes = context.metrics.counter(
    'freshet_websub_pushes_total',
    'Accepted WebSub pushes, by whether they were saved or dropped in favour of a poll.',
    'outcome',
  );
  return new Worker(context, {
    name: 'push',
    capacity: CAPACITY,
    isDue: (now) => sql`exists (select from ${hubPushes} where ${isReady(now)})`,
    claim(count): Promise<HubPushRow[]> {
      const now = context.clock.now();
      const picked = leases.pick(isReady(now), { count, orderBy: hubPushes.id });
      return leases.take(context.db, now, picked, { attempts: sql`${hubPushes.attempts} + 1` }).returning();
    },
    async work(push) {
      const saved = await savePush(context, push);
      pushes.inc({ outcome: saved ? 'saved' : 'dropped' });
      if (saved) onSaved(saved);
    },
  });
}

/** A hub can cause this many polls of a link at once, and then one for each interval. The rest wait, as one. */
const BURST = 3;
const INTERVAL = MINUTE;

const { feedLinkId, wantsPoll, pollsFullAt } = hubLeases;

const bucketFullAt = (now: number): SQL => sql`greatest(${pollsFullAt}, ${timeParam(now)})`;
const mayPoll = (now: number): SQL =>
  sql`${wantsPoll} and ${feedLinkId} is not null and ${bucketFullAt(now)} <= ${timeParam(now + (BURST - 1) * INTERVAL)}`;

/** Asks for the polls that pushes have called for, and gives their number. */
export async function requestWantedPolls({ db, clock }: CollectorOptions): Promise<number> {
  const now = clock.now();
  const ready = await db.select({ feedLinkId }).from(hubLeases).where(mayPoll(now));
  const linkIds = ready.flatMap((lease) => lease.feedLinkId ?? []);
  if (linkIds.length === 0) return 0;
  // No poll can start before this commits, so it also serves a push that comes between the two statements.
  return db.transaction(async (tx) => {
    const links = all(isOneOf(feedLinks.id, linkIds), sql`${feedLinks.paused} is not true`);
    await requestPolls({ db: tx }, { links, requestedAt: now, joins: 'none', isAwaited: false });
    const { count } = await tx
      .update(hubLeases)
      .set({ wantsPoll: false, pollsFullAt: sql`${bucketFullAt(now)} + ${intervalOf(INTERVAL)}` })
      .where(all(isOneOf(feedLinkId, linkIds), mayPoll(now)));
    return count;
  });
}

export function startWantedPolls(context: CollectorOptions, wakePolls: () => void): Job {
  const job = whenWoken(context, 'wanted-polls', 0, async () => {
    if ((await requestWantedPolls(context)) > 0) wakePolls();
  });
  return context.lookout.watch(job, (now) => sql`exists (select from ${hubLeases} where ${mayPoll(now)})`);
}
