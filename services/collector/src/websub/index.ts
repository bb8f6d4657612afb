import { SECOND } from '@freshet/base/clock';
import type { CollectorOptions } from '../options.ts';
import { every, type Job } from '../queue/job.ts';
import { startHubRequests } from './hub-requests.ts';
import { addMissingLeases, endUnwantedLeases, renewMovedCallbacks, requestDueLeases } from './leases.ts';
import { startSavingPushes } from './pushes.ts';
import type { SavedPush } from './save-push.ts';
import { requestWantedPolls } from './wanted-polls.ts';

export interface WebSub extends Job {
  /** Says that a link has a new document, which may name another hub. */
  noteDocument(linkId: number): void;
}

interface Listeners {
  onSaved(saved: SavedPush): void;
  wakePolls(): void;
}

const TICK = SECOND / 2;
/** Between these reviews of all links, only deleted links and those with a new document are looked at. */
const REVIEW_INTERVAL = 10 * SECOND;

/** The collector's half of WebSub: it keeps leases at hubs, and saves what the feeds service's callback accepts. */
export function startWebSub(context: CollectorOptions, { onSaved, wakePolls }: Listeners): WebSub {
  const { clock } = context;
  const requests = startHubRequests(context);
  const noted = new Set<number>();
  let reviewedAt: number | undefined;

  async function keepLeases(): Promise<void> {
    if (reviewedAt === undefined) await renewMovedCallbacks(context);
    const isReviewDue = clock.now() - (reviewedAt ?? 0) >= REVIEW_INTERVAL;
    if (isReviewDue) reviewedAt = clock.now();
    const linkIds = isReviewDue ? undefined : [...noted];
    noted.clear();
    const ended = await endUnwantedLeases(context, linkIds);
    if (linkIds?.length !== 0) await addMissingLeases(context, linkIds);
    if (ended + (await requestDueLeases(context)) > 0) requests.wake();
  }

  const jobs = [
    requests,
    startSavingPushes(context, onSaved),
    every(context, 'hub-leases', TICK, keepLeases),
    every(context, 'wanted-polls', TICK, async () => {
      if ((await requestWantedPolls(context)) > 0) wakePolls();
    }),
  ];
  return {
    noteDocument: (linkId) => void noted.add(linkId),
    async stop() {
      await Promise.all(jobs.map((job) => job.stop()));
    },
  };
}
