import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '@freshet/base/clock';
import { SHORT_FEEDS } from '../content/feed.ts';
import { Random } from '../content/random.ts';
import type { Results } from '../result.ts';
import { startPublisher } from '../rig/publisher.ts';
import type { Rig } from '../rig/rig.ts';
import { median, percentile, waitUntil } from '../rig/timing.ts';
import { type Freshet, startFreshet } from '../sides/freshet.ts';

const COMMITS_PER_ROUND = 10;
/** A Connect envelope: no flags, a length of two, and an empty message. */
const WATCH_EVERYTHING = Buffer.from('\0\0\0\0\x02{}');

/** Opens a stream, and waits for its first message. `onText` gets each chunk with the end of the one before. */
function openWatcher(feedsUrl: string, onText: (text: string) => void): Promise<() => void> {
  return new Promise((resolve, reject) => {
    const options = { method: 'POST', agent: false, headers: { 'content-type': 'application/connect+json' } };
    const call = request(`${feedsUrl}/freshet.v1.FeedsService/WatchFeeds`, options, (response) => {
      let earlier = '';
      response.setEncoding('latin1').on('error', reject);
      response.on('data', (text: string) => {
        onText(earlier + text);
        earlier = text.slice(-100);
        resolve(() => call.destroy());
      });
    });
    call.on('error', reject).end(WATCH_EVERYTHING);
  });
}

/** Milliseconds from the commit of the newest item to each of these times. */
export async function delaysSinceCommit({ database }: Freshet, arrivals: number[]): Promise<number[]> {
  const [item] = await database.sql<{ committed: Date }[]>`
    select pg_xact_commit_timestamp(xmin) as committed from items order by id desc limit 1`;
  return arrivals.map((arrival) => arrival - Number(item?.committed));
}

export async function watch(rig: Rig): Promise<Results> {
  const { watchers } = rig.sizes;
  const publisher = await startPublisher(rig.scope, 1, SHORT_FEEDS);
  const freshet = await startFreshet(rig);
  await freshet.collectNew(publisher.feeds);

  let awaitedUrl: string | undefined;
  const arrivals = new Map<number, number>();
  for (let watcher = 0; watcher < watchers; watcher++) {
    const onText = (text: string) => {
      if (awaitedUrl && !arrivals.has(watcher) && text.includes(`"${awaitedUrl}"`)) arrivals.set(watcher, Date.now());
    };
    await rig.scope.own(
      () => openWatcher(freshet.feedsUrl, onText),
      (close) => close(),
    );
  }

  const random = new Random('pauses');
  const commits: number[][] = [];
  while (commits.length < COMMITS_PER_ROUND * rig.rounds) {
    // Uneven, so that commits do not fall in step with the service's polling.
    await sleep(random.between(100, 300));
    arrivals.clear();
    [awaitedUrl] = await publisher.addEntries(0, 1);
    await freshet.collect();
    await waitUntil('every watcher to get the item', async () => arrivals.size === watchers, MINUTE);
    commits.push(await delaysSinceCommit(freshet, [...arrivals.values()]));
  }

  return {
    watch: {
      ratio: null,
      work: `From PostgreSQL's commit of an item to its arrival at each of ${watchers} watchers of everything, over ${commits.length} commits.`,
      p50Ms: median(commits.flat()),
      p99Ms: percentile(commits.flat(), 0.99),
      lastWatcherMs: median(commits.map((delays) => percentile(delays, 1))),
      feedsResidentMb: (await freshet.programs.feeds.memory()).residentMb,
    },
  };
}
