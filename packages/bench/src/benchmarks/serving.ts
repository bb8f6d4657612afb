import { performance } from 'node:perf_hooks';
import { SECOND } from '@freshet/base/clock';
import { rss } from '@freshet/testkit/samples';
import { FULL_FEEDS } from '../content/feed.ts';
import { compare, type Result } from '../result.ts';
import bareServerThread from '../rig/bare-server-thread.ts?thread';
import { after, CLIENTS, cpuMsPerRequest, latencies, requestsPerSecond } from '../rig/load.ts';
import { startPublisher, startSite } from '../rig/publisher.ts';
import type { Rig } from '../rig/rig.ts';
import { startThread } from '../rig/scope.ts';
import { alternate, median, percentile, repeat, secondsOf } from '../rig/timing.ts';
import { startFreshet } from '../sides/freshet.ts';
import { posts } from './overloads.ts';

const FIRST_FEEDS = 10;
/** Between requests, so that the reader is no great load itself. */
const PAUSE_MS = 5;

const summarise = (rounds: number[][]) => ({
  p50Ms: median(rounds.map(median)),
  p99Ms: median(rounds.map((samples) => percentile(samples, 0.99))),
  requests: rounds.flat().length,
});

export async function responsiveness(rig: Rig): Promise<Result> {
  const { rounds, sizes } = rig;
  const perRound = 2 * sizes.batchFeeds;
  const { feeds } = await startPublisher(rig.scope, FIRST_FEEDS + perRound * rounds, FULL_FEEDS);
  const freshet = await startFreshet(rig);
  await freshet.collectNew(feeds.splice(0, FIRST_FEEDS));
  await requestsPerSecond(freshet.newestPage, sizes.loadSeconds);

  async function whileIdle() {
    await freshet.database.settle();
    return latencies(freshet.newestPage, after(2 * sizes.loadSeconds), PAUSE_MS);
  }
  async function whileCollecting() {
    let isOver = false;
    const collecting = freshet.collectNew(feeds.splice(0, perRound)).finally(() => {
      isOver = true;
    });
    const [samples] = await Promise.all([latencies(freshet.newestPage, () => isOver, PAUSE_MS), collecting]);
    return samples;
  }
  const [idleRounds, busyRounds] = await alternate(rounds, whileIdle, whileCollecting);

  const [idle, collecting] = [summarise(idleRounds), summarise(busyRounds)];
  const work = `One client's FetchFeeds with content, idle and during a first collection of ${perRound} feeds. The ratio is the idle p99 over the other.`;
  return { ratio: idle.p99Ms / collecting.p99Ms, target: 1 / 3, work, idle, collecting };
}

export async function thumbnail(rig: Rig): Promise<Result> {
  const { feeds } = await startPublisher(rig.scope, 2, FULL_FEEDS);
  const freshet = await startFreshet(rig);
  await freshet.collectNew(feeds);
  const url = (await freshet.fetchItems({ pageSize: 100 })).find((item) => item.ogImageProxyUrl)?.ogImageProxyUrl;
  if (!url) throw new Error('No collected item has a picture.');
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Freshet made no thumbnail: ${await response.text()}`);
  const webp = new Uint8Array(await response.arrayBuffer());
  const { first: bareUrl } = await startThread<string>(rig.scope, bareServerThread, webp);

  const generatorBusy: number[] = [];
  const loadFreshet = () => requestsPerSecond({ url }, rig.sizes.loadSeconds);
  async function loadBare() {
    const before = performance.eventLoopUtilization();
    const rate = await requestsPerSecond({ url: bareUrl }, rig.sizes.loadSeconds);
    generatorBusy.push(performance.eventLoopUtilization(before).utilization);
    return rate;
  }
  // To warm both.
  await alternate(1, loadFreshet, loadBare);
  const [ours, theirs] = await alternate(rig.rounds, loadFreshet, loadBare);

  return {
    ...compare('requests/s', ours, 'bare node:http', theirs),
    target: 0.6,
    work: `One cached thumbnail of ${webp.length} bytes, for ${CLIENTS} clients.`,
    cpuMs: (await cpuMsPerRequest({ url }, rig.sizes.loadSeconds, freshet.programs.feeds, freshet.database)).server,
    // Near 1, the load generator is what limits the bare server, and the ratio flatters Freshet.
    loadGeneratorBusy: median(generatorBusy),
  };
}

const ITEMS = 100;
const TARGET_MS = 3.4;

/** Each round reads a feed of its own, so that no item has been converted before. The first only warms the service. */
export async function conversion(rig: Rig): Promise<Result> {
  const site = await startSite(rig.scope);
  const freshet = await startFreshet(rig);
  const entries = posts(ITEMS, 25, site.origin);
  const [, ...samples] = await repeat(rig.rounds + 1, async (round) => {
    const page = {
      ...(await freshet.addArchive(site.serve(`/${round}`, rss(entries)))),
      pageSize: ITEMS,
      includeText: true,
      includeMarkdown: true,
    };
    return ((await secondsOf(() => freshet.fetchItems(page))) * SECOND) / ITEMS;
  });
  const kilobytes = median(entries.map(({ content = '' }) => content.length)) / 1000;
  return {
    ratio: TARGET_MS / median(samples),
    target: 1,
    work: `The first page that asks for the text and Markdown of ${ITEMS} items of ${kilobytes.toFixed(0)} KB. The ratio is ${TARGET_MS} ms over the time for an item.`,
    msPerItem: median(samples),
  };
}
