import type { ConnectRouter } from '@connectrpc/connect';
import { usesWebSub } from '@freshet/base/settings';
import { type CollectResult, CollectStatus } from '@freshet/proto';
import { startPruning } from './jobs/prune.ts';
import { startRenewingPlans } from './jobs/renew-plans.ts';
import { startWatchdog } from './jobs/watchdog.ts';
import type { CollectorOptions } from './options.ts';
import { startBackfills } from './polling/backfill.ts';
import { startCollecting } from './polling/collecting.ts';
import { together } from './queue/job.ts';
import { Lookout } from './queue/lookout.ts';
import { addRoutes } from './rpc.ts';
import { createAddressFetcher } from './subscriptions/fetch-address.ts';
import { startTasks } from './tasks/index.ts';
import { startWebhooks } from './webhooks/index.ts';
import { startKeepingLeases } from './websub/leases.ts';
import { startSavingPushes, startWantedPolls } from './websub/pushes.ts';

/** Starts the collector's jobs, and gives its RPCs. */
export function startCollector(given: Omit<CollectorOptions, 'lookout'>) {
  const lookout = new Lookout(given);
  const options = { ...given, lookout };
  const { metrics } = options;
  const pollCount = metrics.counter('freshet_polls_total', 'Polls, by outcome.', 'outcome');
  const newItems = metrics.counter('freshet_items_new_total', 'Items stored for the first time.');

  const tasks = together(startTasks(options), startBackfills(options));
  const plans = startRenewingPlans(options);
  function onItemsSaved({ added, updated }: { added: number; updated: number }): void {
    newItems.inc(added);
    if (added > 0) plans.wake();
    if (added + updated === 0) return;
    tasks.wake();
    deliveries.noteChanges();
  }
  function onSaved(result: CollectResult): void {
    pollCount.inc({ outcome: CollectStatus[result.status].toLowerCase() });
    onItemsSaved({ added: result.itemsNew, updated: result.itemsUpdated });
    if (result.status === CollectStatus.COLLECTED) hubLeases?.noteDocument(Number(result.feedLinkId));
  }

  const polls = startCollecting(options, onSaved);
  const deliveries = startWebhooks(options);
  // The feeds service has the other half of WebSub: the callback, which accepts pushes.
  const hubLeases = usesWebSub(options.settings) ? startKeepingLeases(options) : undefined;
  const pushes = hubLeases && together(startSavingPushes(options, onItemsSaved), startWantedPolls(options, polls.wake));
  const upkeep = together(plans, startPruning(options), startWatchdog(options));
  const jobs = together(lookout, hubLeases, pushes, polls, tasks, deliveries, upkeep);
  const stopping = new AbortController();

  return {
    routes: (router: ConnectRouter) =>
      addRoutes(router, {
        ...options,
        fetchAddress: createAddressFetcher(options),
        polls,
        deliveries,
        stopping: stopping.signal,
        onSaved,
      }),
    /** Looks at once for work that another service in this process has stored. */
    lookForWork: () => lookout.lookNow(),
    /** Takes no more work, and resolves when the jobs under way have ended. */
    async drain(): Promise<void> {
      stopping.abort();
      options.collectLane.close();
      options.backgroundLane.close();
      await jobs.stop();
    },
  };
}
