import { SECOND } from '@freshet/base/clock';
import { MB } from '@freshet/base/settings';
import { ChangeReader } from '@freshet/core/items';
import type { CollectorOptions } from '../options.ts';
import { every, type WakeableJob } from '../queue/job.ts';
import { Worker } from '../queue/worker.ts';
import { deliver } from './deliver.ts';
import { type LeasedWebhook, leaseWebhooks } from './lease.ts';
import { measureWebhooks } from './metrics.ts';
import { MAX_BODY_SIZE } from './next-delivery.ts';
import { scanChangeLog } from './scan.ts';

/** An account has at most 20 webhooks, and each takes one slot at a time, so no account can take them all. */
const CAPACITY = 64;
/** Attempts that wait on a slow receiver beyond the capacity. */
const MAX_STALLED = 2000;
/** No delivery starts while the bodies under way hold this much. */
const MAX_HELD = 128 * MB;

const SCAN_INTERVAL = 100;
const SCAN_INTERVAL_WITHOUT_WEBHOOKS = 5 * SECOND;

interface Task extends LeasedWebhook {
  host: string;
  /** The size of its body; until that is known, the limit. */
  held: number;
}

/** Follows the change log and delivers. Wake it when a webhook has been made or resumed. */
export function startWebhooks(options: CollectorOptions): WakeableJob {
  const { clock } = options;
  const context = { ...options, reader: new ChangeReader(options), onAttempt: measureWebhooks(options) };

  const worker: Worker<Task> = new Worker(options, {
    name: 'webhook delivery',
    capacity: CAPACITY,
    // Webhooks on one host belong to strangers, so a share for the host would let one of them hold up the others.
    perHost: Infinity,
    maxStalled: MAX_STALLED,
    minClaim: CAPACITY / 4,
    async claim({ free }) {
      const room = MAX_HELD - worker.tasks.reduce((sum, task) => sum + task.held, 0);
      const count = Math.min(free, Math.floor(room / MAX_BODY_SIZE));
      const leased = count > 0 ? await leaseWebhooks(options, count) : [];
      return leased.map((webhook) => ({ ...webhook, host: '', held: MAX_BODY_SIZE }));
    },
    async work(task, slot) {
      const holds = (bytes: number) => {
        task.held = bytes;
      };
      await deliver(context, task, { ...slot, holds });
      // It may be due again at once.
      worker.wake();
    },
  });

  let scanned: number | undefined;
  let restUntil = 0;
  const scanning = every(options, 'webhook scan', SCAN_INTERVAL, async () => {
    if (clock.now() < restUntil) return;
    restUntil = clock.now() + SCAN_INTERVAL_WITHOUT_WEBHOOKS;
    const position = await scanChangeLog(options);
    if (position !== undefined) restUntil = 0;
    if (position !== scanned) worker.wake();
    scanned = position;
  });

  return {
    wake() {
      restUntil = 0;
      worker.wake();
    },
    async stop() {
      await Promise.all([scanning.stop(), worker.stop()]);
    },
  };
}
