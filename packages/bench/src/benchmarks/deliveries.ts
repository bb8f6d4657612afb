import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '@freshet/base/clock';
import { SHORT_FEEDS } from '../content/feed.ts';
import { Random } from '../content/random.ts';
import type { Result } from '../result.ts';
import { startPublisher, startSite } from '../rig/publisher.ts';
import type { Rig } from '../rig/rig.ts';
import { median, percentile, repeat, waitUntil } from '../rig/timing.ts';
import { readerName } from '../sides/fill.ts';
import { startFreshet } from '../sides/freshet.ts';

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

/** Freshet on one feed, and the way to time its new items to `count` receivers, which say what they hear. */
async function startDeliveries(rig: Rig, count: number) {
  const { feeds, addEntries } = await startPublisher(rig.scope, 1, SHORT_FEEDS);
  const freshet = await startFreshet(rig);
  await freshet.collectNew(feeds);
  const random = new Random('pauses');
  const arrivals = new Map<number | string, number>();
  let awaitedUrl: string | undefined;

  function hear(receiver: number | string, text: string): void {
    if (awaitedUrl && !arrivals.has(receiver) && text.includes(`"${awaitedUrl}"`)) arrivals.set(receiver, Date.now());
  }

  /** Milliseconds from the commit of a new item to its arrival at each receiver. */
  async function timeNewItem(): Promise<number[]> {
    // Uneven, so that commits do not fall in step with the service's polling.
    await sleep(random.between(100, 300));
    arrivals.clear();
    [awaitedUrl] = await addEntries(0, 1);
    await freshet.collect();
    await waitUntil('every receiver to get the item', async () => arrivals.size === count, MINUTE);
    const [item] = await freshet.database.sql<{ committed: Date }[]>`
      select pg_xact_commit_timestamp(xmin) as committed from items order by id desc limit 1`;
    return [...arrivals.values()].map((arrival) => arrival - Number(item?.committed));
  }
  return { freshet, feeds, hear, timeNewItem };
}

export async function watch(rig: Rig): Promise<Result> {
  const { watchers } = rig.sizes;
  const { freshet, hear, timeNewItem } = await startDeliveries(rig, watchers);
  for (let watcher = 0; watcher < watchers; watcher++) {
    await rig.scope.own(
      () => openWatcher(freshet.feedsUrl, (text) => hear(watcher, text)),
      (close) => close(),
    );
  }
  const commits = await repeat(10 * rig.rounds, timeNewItem);

  return {
    ratio: null,
    work: `From PostgreSQL's commit of an item to its arrival at each of ${watchers} watchers of everything, over ${commits.length} commits.`,
    p50Ms: median(commits.flat()),
    p99Ms: percentile(commits.flat(), 0.99),
    lastWatcherMs: median(commits.map((delays) => percentile(delays, 1))),
    feedsResidentMb: (await freshet.programs.feeds.memory()).residentMb,
  };
}

/** The most that an account may have. */
const WEBHOOKS_PER_ACCOUNT = 20;

export async function webhooks(rig: Rig): Promise<Result> {
  const accounts = Math.ceil(rig.sizes.watchers / WEBHOOKS_PER_ACCOUNT);
  const count = accounts * WEBHOOKS_PER_ACCOUNT;
  const { freshet, feeds, hear, timeNewItem } = await startDeliveries(rig, count);
  for (let number = 0; number < accounts; number++) {
    const site = await startSite(rig.scope, `127.0.1.${1 + (number % 250)}`);
    const account = freshet.as(readerName(number));
    await account.subscribe(feeds);
    for (let hook = 0; hook < WEBHOOKS_PER_ACCOUNT; hook++) {
      const url = site.serve(`/${hook}`, async (request, response) => {
        hear(url, await text(request).catch(() => ''));
        response.writeHead(204).end();
      });
      await account.call('WebhooksService/CreateWebhook', { url });
    }
  }

  const commits = await repeat(3 * rig.rounds, () =>
    freshet.database.waitForNo('webhooks where due_at is not null', MINUTE).then(timeNewItem),
  );

  const lastWebhookMs = median(commits.map((delays) => percentile(delays, 1)));
  return {
    ratio: null,
    work: `From PostgreSQL's commit of an item to its arrival at each of ${count} webhooks of ${accounts} accounts, over ${commits.length} commits. The rate counts from the commit to the last arrival.`,
    firstWebhookMs: median(commits.map((delays) => percentile(delays, 0))),
    p50Ms: median(commits.flat()),
    p99Ms: percentile(commits.flat(), 0.99),
    lastWebhookMs,
    deliveriesPerSecond: (count * SECOND) / lastWebhookMs,
  };
}
