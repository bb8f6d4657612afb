import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '@freshet/base/clock';
import { SHORT_FEEDS } from '../content/feed.ts';
import { Random } from '../content/random.ts';
import type { Results } from '../result.ts';
import { startPublisher } from '../rig/publisher.ts';
import type { Rig } from '../rig/rig.ts';
import type { Scope } from '../rig/scope.ts';
import { median, percentile, repeat, waitUntil } from '../rig/timing.ts';
import { readerName } from '../sides/fill.ts';
import { startFreshet } from '../sides/freshet.ts';
import { delaysSinceCommit } from './watch.ts';

const COMMITS_PER_ROUND = 3;
/** The most that an account may have. */
const WEBHOOKS_PER_ACCOUNT = 20;

async function startReceiver(scope: Scope, host: string, onDelivery: (url: string, body: string) => void) {
  const server = await scope.own(
    () =>
      createServer(async (request, response) => {
        onDelivery(`${host}${request.url}`, await text(request).catch(() => ''));
        response.writeHead(204).end();
      }).listen(0, host),
    (started) => started.close().closeAllConnections(),
  );
  if (!server.listening) await once(server, 'listening');
  return `http://${host}:${(server.address() as AddressInfo).port}`;
}

export async function webhooks(rig: Rig): Promise<Results> {
  const accounts = Math.ceil(rig.sizes.watchers / WEBHOOKS_PER_ACCOUNT);
  const count = accounts * WEBHOOKS_PER_ACCOUNT;
  const publisher = await startPublisher(rig.scope, 1, SHORT_FEEDS);
  const freshet = await startFreshet(rig);
  const { sql } = freshet.database;
  await freshet.collectNew(publisher.feeds);

  let awaitedUrl: string | undefined;
  const arrivals = new Map<string, number>();
  for (let number = 0; number < accounts; number++) {
    const origin = await startReceiver(rig.scope, `127.0.1.${1 + (number % 250)}`, (url, body) => {
      if (!arrivals.has(url) && body.includes(`"${awaitedUrl}"`)) arrivals.set(url, Date.now());
    });
    const account = freshet.as(readerName(number));
    await account.subscribe(publisher.feeds);
    for (let hook = 0; hook < WEBHOOKS_PER_ACCOUNT; hook++) {
      await account.call('CreateWebhook', { url: `${origin}/${number}/${hook}` }, 'WebhooksService');
    }
  }

  const random = new Random('pauses');
  const commits = await repeat(COMMITS_PER_ROUND * rig.rounds, async () => {
    await waitUntil(
      'webhooks to rest',
      async () => (await sql`select 1 from webhooks where due_at is not null limit 1`).length === 0,
      MINUTE,
    );
    // Uneven, so that commits do not fall in step with the service's polling.
    await sleep(random.between(100, 300));
    arrivals.clear();
    [awaitedUrl] = await publisher.addEntries(0, 1);
    await freshet.collect();
    await waitUntil('every webhook to get the item', async () => arrivals.size === count, MINUTE);
    return delaysSinceCommit(freshet, [...arrivals.values()]);
  });

  const lastWebhookMs = median(commits.map((delays) => percentile(delays, 1)));
  return {
    webhooks: {
      ratio: null,
      work: `From PostgreSQL's commit of an item to its arrival at each of ${count} webhooks of ${accounts} accounts, over ${commits.length} commits. The rate counts from the commit to the last arrival.`,
      firstWebhookMs: median(commits.map((delays) => percentile(delays, 0))),
      p50Ms: median(commits.flat()),
      p99Ms: percentile(commits.flat(), 0.99),
      lastWebhookMs,
      deliveriesPerSecond: (count * SECOND) / lastWebhookMs,
    },
  };
}
