import { MB } from '@freshet/base/bytes';
import { SECOND } from '@freshet/base/clock';
import { sumOf } from '@freshet/base/collections';
import { ChangeReader } from '@freshet/core/items';
import { webhooks } from '@freshet/db';
import { count, sql } from 'drizzle-orm';
import { atScrape } from '../jobs/watchdog.ts';
import type { CollectorOptions } from '../options.ts';
import { together, whenWoken } from '../queue/job.ts';
import { Worker } from '../queue/worker.ts';
import { deliver, type WebhookTask } from './deliver.ts';
import { isScanDue, scanChangeLog } from './scan.ts';
import { claimWebhooks, isWebhookDue } from './webhook.ts';

/** An account has at most 20 webhooks, and each takes one slot at a time, so no account can take them all. */
const CAPACITY = 64;
/** Attempts that wait on a slow receiver beyond the capacity. */
const MAX_STALLED = 2000;
/** No delivery starts while the bodies under way hold this much. */
const MAX_HELD = 128 * MB;
/** What a delivery is taken to hold until its body is known. */
const ASSUMED_SIZE = MB;
const SCAN_SPACING = 100;

/** Follows the change log and delivers. Wake it for a new or resumed webhook, and `noteChanges` as the log grows. */
export function startWebhooks(options: CollectorOptions) {
  const context = { ...options, reader: new ChangeReader(options), countAttempt: measureWebhooks(options) };

  // Hosts get no share: webhooks on one host belong to strangers, so one of them could hold up the others.
  const worker: Worker<WebhookTask> = new Worker(options, {
    name: 'webhook delivery',
    capacity: CAPACITY,
    maxStalled: MAX_STALLED,
    minClaim: CAPACITY / 4,
    maxClaim: () => Math.floor((MAX_HELD - sumOf(worker.tasks, (task) => task.held)) / ASSUMED_SIZE),
    isDue: (now) => sql`exists (select from ${webhooks} where ${isWebhookDue(now)})`,
    claim: async (count) => (await claimWebhooks(options, count)).map((it) => ({ ...it, held: ASSUMED_SIZE })),
    work: (task, slot) => deliver(context, task, slot),
  });

  const scanning = whenWoken(options, 'webhook scan', SCAN_SPACING, async () => {
    if (!(await scanChangeLog(options))) return;
    options.lookout.noteWork();
    worker.wake();
  });
  options.lookout.watch(scanning, () => isScanDue);
  return { ...together(scanning, worker), noteChanges: scanning.wake };
}

const STATES = ['idle', 'delivering', 'failing', 'paused'] as const;

const state = sql<(typeof STATES)[number]>`case
  when ${webhooks.paused} then 'paused' when ${webhooks.failureCount} > 0 then 'failing'
  when ${webhooks.dueAt} is null then 'idle' else 'delivering' end`;

/** Registers the metrics of webhooks, and gives the function that counts an attempt. */
function measureWebhooks({ db, clock, metrics }: CollectorOptions) {
  const attempts = metrics.counter('freshet_webhook_attempts_total', 'Requests to receivers, by outcome.', 'outcome');
  const buckets = [0.01, 0.05, 0.25, 1, 5, 20];
  const durations = metrics.histogram(
    'freshet_webhook_attempt_seconds',
    'Time that a receiver took to answer.',
    buckets,
  );
  const states = metrics.gauge('freshet_webhooks', 'Webhooks in the database.', atScrape(clock, measure), 'state');
  async function measure(): Promise<void> {
    const rows = await db.select({ state, count: count() }).from(webhooks).groupBy(state);
    for (const it of STATES) states.set({ state: it }, rows.find((row) => row.state === it)?.count ?? 0);
  }
  return (outcome: 'delivered' | 'failed', ms: number) => {
    attempts.inc({ outcome });
    durations.observe(ms / SECOND);
  };
}
