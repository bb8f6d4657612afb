import { sumOf } from '@freshet/base/collections';
import { compare, type Result } from '../result.ts';
import { CLIENTS, cpuMsPerRequest, type Get, requestsPerSecond } from '../rig/load.ts';
import { entriesIn, startPublisher } from '../rig/publisher.ts';
import type { Rig } from '../rig/rig.ts';
import { alternate, type CpuMeter } from '../rig/timing.ts';
import { startFreshet } from '../sides/freshet.ts';
import { startMinifluxBeside } from '../sides/miniflux.ts';
import { fastestRequest } from './list.ts';

const FEEDS = 20;
const ENTRIES = 50;
/** Node compiles its hot code over the first thousand requests or so. */
const WARMING_ROUNDS = 3;

const gzipped = ({ url, headers }: Get): Get => ({ url, headers: { ...headers, 'accept-encoding': 'gzip' } });

export async function smallList(rig: Rig): Promise<Result> {
  const { rounds, sizes } = rig;
  const { feeds } = await startPublisher(rig.scope, FEEDS, [ENTRIES, ENTRIES]);
  const freshet = await startFreshet(rig);
  await freshet.collectNew(feeds);
  await freshet.database.settle();
  const page = await freshet.fetchItems({ includeContent: true });
  const kilobytes = sumOf(page, ({ contentHtml = '' }) => contentHtml.length) / page.length / 1000;
  const work = `The newest 20 of ${entriesIn(feeds)} items, with ${kilobytes.toFixed(1)} KB of content each, as JSON, for ${CLIENTS} clients. Neither side compresses; in withGzip both do. Freshet rewrites image URLs; in withPeersImageProxy the peer does too.`;
  const load = (get: Get) => () => requestsPerSecond(get, sizes.loadSeconds);
  const cpuOf = (get: Get, server: CpuMeter) => cpuMsPerRequest(get, sizes.loadSeconds, server, freshet.database);

  async function race(count: number, ours: Get, theirs: Get | undefined) {
    const [ourRates, theirRates] = await alternate(count, load(ours), theirs && load(theirs));
    return compare('requests/s', ourRates, 'Miniflux', theirRates);
  }

  const miniflux = await startMinifluxBeside(rig, freshet, feeds);
  const request = miniflux && (await fastestRequest(miniflux, freshet));
  await race(WARMING_ROUNDS, freshet.newestPage, request);
  const plain = await race(rounds, freshet.newestPage, request);
  const cpuMs = {
    freshet: await cpuOf(freshet.newestPage, freshet.programs.feeds),
    peer: request && (await cpuOf(request, miniflux)),
  };
  const withGzip = await race(1, gzipped(freshet.newestPage), request && gzipped(request));
  const proxying = await startMinifluxBeside(rig, freshet, feeds, { MEDIA_PROXY_MODE: 'all' });
  const withPeersImageProxy =
    proxying && (await race(rounds, freshet.newestPage, await fastestRequest(proxying, freshet)));
  return { ...plain, target: 2, work, cpuMs, withGzip, withPeersImageProxy };
}
