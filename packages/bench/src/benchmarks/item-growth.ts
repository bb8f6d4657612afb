import { SECOND } from '@freshet/base/clock';
import { wordFinder } from '../content/archive.ts';
import { FULL_FEEDS } from '../content/feed.ts';
import type { Result } from '../result.ts';
import { medianLatency } from '../rig/load.ts';
import { entriesIn, startPublisher } from '../rig/publisher.ts';
import type { Rig } from '../rig/rig.ts';
import { alternate, median } from '../rig/timing.ts';
import { type Archive, CHANNEL, LINKS } from '../sides/fill.ts';
import type { Freshet } from '../sides/freshet.ts';
import { checkLastItemIsFound } from '../sides/side.ts';

/** Ten times the size may cost one and a half times as much. */
export const GROWTH_TARGET = 1 / 1.5;

/** The share of items that hold each word. Below some 0.7%, a search's short walk seldom fills a page. */
const WORDS = { common: 0.3, middling: 0.01, uncommon: 0.005, scarce: 0.003, rare: 0.0001 };

export function growthOf([smallSamples, largeSamples]: [number[], number[]]) {
  const [smallMs, largeMs] = [median(smallSamples), median(largeSamples)];
  return { smallMs, largeMs, growth: largeMs / smallMs };
}

export async function itemGrowth(rig: Rig, small: Freshet, large: Freshet, archive: Archive): Promise<Result> {
  const { rounds, sizes } = rig;
  const onBoth = async (measure: (freshet: Freshet, round: number) => Promise<number>) =>
    growthOf(
      await alternate(
        rounds,
        (round) => measure(small, round),
        (round) => measure(large, round),
      ),
    );

  const requests: Record<string, object> = { page: { includeContent: true } };
  const wordIn = wordFinder(archive.texts);
  for (const [kind, share] of Object.entries(WORDS)) {
    const query = wordIn(share);
    if ((await large.search(query)).length === 0) throw new Error(`A search for "${query}" finds nothing.`);
    requests[`${kind}Word`] = { query, maxAge: '0s' };
    requests[`${kind}WordLastDay`] = { query };
    requests[`${kind}WordInChannel`] = { query, maxAge: '0s', channel: CHANNEL };
  }

  const costs: Record<string, ReturnType<typeof growthOf>> = {};
  // Each process starts as warm as the other.
  for (const side of [small, large]) await medianLatency(side.newestPage, sizes.loadSeconds);
  for (const [name, message] of Object.entries(requests)) {
    costs[name] = await onBoth((side) => medianLatency(side.pageRequest(message), sizes.loadSeconds / 6));
  }

  const { feeds } = await startPublisher(rig.scope, sizes.batchFeeds * rounds, FULL_FEEDS);
  costs.collectedItem = await onBoth(async (side, round) => {
    const rate = await side.collectNew(feeds.slice(round * sizes.batchFeeds, (round + 1) * sizes.batchFeeds));
    await checkLastItemIsFound(side);
    await side.database.settle();
    return SECOND / rate;
  });

  return {
    ratio: 1 / Math.max(...Object.values(costs).map(({ growth }) => growth)),
    target: GROWTH_TARGET,
    work: `From ${archive.count / 10} to ${archive.count} stored items, mostly short, of ${LINKS} links, ${LINKS / 100} of them in the channel; then ${entriesIn(feeds)} more are collected. The ratio is 1 over the worst growth.`,
    shareOfItemsWithWord: WORDS,
    ...costs,
  };
}
