import { FULL_FEEDS } from '../content/feed.ts';
import type { Result } from '../result.ts';
import { CLIENTS, requestsPerSecond } from '../rig/load.ts';
import { batchOf, entriesIn, startPublisher } from '../rig/publisher.ts';
import type { Rig } from '../rig/rig.ts';
import { mediansOn } from '../rig/timing.ts';
import { startEmbeddedFreshet, startFreshet } from '../sides/freshet.ts';

export async function embedded(rig: Rig): Promise<Result> {
  const { rounds, sizes } = rig;
  const { feeds } = await startPublisher(rig.scope, sizes.batchFeeds * rounds, FULL_FEEDS);
  const [onEmbedded, onServer] = [await startEmbeddedFreshet(rig), await startFreshet(rig)];

  async function onBoth(measure: (side: Omit<typeof onEmbedded, 'program'>, round: number) => Promise<number>) {
    const [embedded, server] = await mediansOn(rounds, [onEmbedded, onServer], measure);
    return { embedded, server, ratio: embedded / server };
  }
  const coldItemsPerSecond = await onBoth((side, round) => side.collectNew(batchOf(rig, feeds, round)));
  const pagesPerSecond = await onBoth((side) => requestsPerSecond(side.newestPage, sizes.loadSeconds));

  const stored = await Promise.all([onEmbedded, onServer].map((side) => side.fetchAllItems()));
  const distinct = new Set(stored.flat().map(({ url, title }) => `${url} ${title}`));
  if ([distinct.size, ...stored.map((items) => items.length)].some((count) => count !== entriesIn(feeds))) {
    throw new Error('The two databases do not both hold exactly what was published.');
  }

  return {
    ratio: coldItemsPerSecond.ratio,
    work: `One process on the embedded database against two on the server: a first collection of ${sizes.batchFeeds} feeds, which gives the ratio, then pages with content for ${CLIENTS} clients.`,
    coldItemsPerSecond,
    pagesPerSecond,
    embeddedPeakMb: (await onEmbedded.program.memory()).peakMb,
    note: 'Both databases sync each commit.',
  };
}
