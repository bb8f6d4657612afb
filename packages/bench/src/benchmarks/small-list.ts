import { compare, type Results } from '../result.ts';
import { CLIENTS, type CpuMeter, cpuMsPerRequest, type Get, requestsPerSecond } from '../rig/load.ts';
import { entriesIn, startPublisher } from '../rig/publisher.ts';
import type { Rig } from '../rig/rig.ts';
import { alternate, median, repeat } from '../rig/timing.ts';
import { startFreshet } from '../sides/freshet.ts';
import { startMiniflux } from '../sides/miniflux.ts';
import { checkStoredItems } from '../sides/side.ts';
import { fastestRequest } from './list.ts';

const FEEDS = 20;
const ENTRIES = 50;
/** Node compiles its hot code over the first thousand requests or so. */
const WARMING_ROUNDS = 3;

const gzipped = ({ url, headers }: Get): Get => ({ url, headers: { ...headers, 'accept-encoding': 'gzip' } });

export async function smallList(rig: Rig): Promise<Results> {
  const { minifluxBin, rounds, sizes } = rig;
  const { feeds } = await startPublisher(rig.scope, FEEDS, [ENTRIES, ENTRIES]);
  const freshet = await startFreshet(rig);
  await freshet.collectNew(feeds);
  await freshet.database.settle();
  const page = await freshet.fetchItems({ includeContent: true });
  const kilobytes = page.reduce((sum, { contentHtml = '' }) => sum + contentHtml.length, 0) / page.length / 1000;
  const work = `The newest 20 of ${entriesIn(feeds)} items, with ${kilobytes.toFixed(1)} KB of content each, as JSON, for ${CLIENTS} clients. Neither side compresses; in withGzip both do. Freshet rewrites image URLs; in withPeersImageProxy the peer does too.`;
  const load = (get: Get) => () => requestsPerSecond(get, sizes.loadSeconds);
  const cpuOf = (get: Get, server: CpuMeter) => cpuMsPerRequest(get, sizes.loadSeconds, server, freshet.database);

  if (!minifluxBin) {
    const [, ...rates] = await repeat(rounds + 1, load(freshet.newestPage));
    return {
      smallList: {
        ratio: null,
        work,
        unit: 'requests/s',
        freshet: median(rates),
        note: 'No comparison: MINIFLUX_BIN is not set.',
      },
    };
  }

  const urls = page.map((item) => item.url);
  async function startPeer(bin: string, settings = {}) {
    const miniflux = await startMiniflux(rig, bin, settings);
    await miniflux.subscribe(feeds);
    await miniflux.collect();
    await miniflux.database.settle();
    await checkStoredItems([freshet, miniflux], entriesIn(feeds));
    return { miniflux, request: await fastestRequest(miniflux, urls) };
  }
  async function race(count: number, ours: Get, theirs: Get) {
    const [ourRates, theirRates] = await alternate(count, load(ours), load(theirs));
    return compare('requests/s', ourRates, 'Miniflux', theirRates);
  }
  const { miniflux, request } = await startPeer(minifluxBin);
  await race(WARMING_ROUNDS, freshet.newestPage, request);
  const plain = await race(rounds, freshet.newestPage, request);
  const cpuMs = {
    freshet: await cpuOf(freshet.newestPage, freshet.programs.feeds),
    peer: await cpuOf(request, miniflux),
  };
  const withGzip = await race(1, gzipped(freshet.newestPage), gzipped(request));
  const withPeersImageProxy = await race(
    rounds,
    freshet.newestPage,
    (await startPeer(minifluxBin, { MEDIA_PROXY_MODE: 'all' })).request,
  );
  return { smallList: { ...plain, target: 2, work, cpuMs, withGzip, withPeersImageProxy } };
}
