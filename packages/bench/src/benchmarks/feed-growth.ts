import { SECOND } from '@freshet/base/clock';
import { SHORT_FEEDS } from '../content/feed.ts';
import type { Results } from '../result.ts';
import { entriesIn, type PublishedFeed, startPublisher } from '../rig/publisher.ts';
import { type Rig, withRig } from '../rig/rig.ts';
import { startFreshet } from '../sides/freshet.ts';
import { checkLastItemIsFound, checkStoredItems } from '../sides/side.ts';
import { GROWTH_TARGET, growthOf } from './item-growth.ts';

const SHAPE = `feeds of ${SHORT_FEEDS.join(' to ')} entries`;

/**
 * Starts Freshet on `feeds`. Its first collection is of `warmUp` alone and is not timed, or the compiler's warming
 * would count against the smaller run and flatter the growth.
 */
async function collectCold(rig: Rig, warmUp: PublishedFeed[], feeds: PublishedFeed[]) {
  const freshet = await startFreshet(rig);
  await freshet.collectNew(warmUp);
  const itemMs = SECOND / (await freshet.collectNew(feeds));
  await checkStoredItems([freshet], entriesIn([...warmUp, ...feeds]));
  await checkLastItemIsFound(freshet);
  return itemMs;
}

/** The large collection is too long to repeat, so it runs once, with the small one's rounds on either side of it. */
export async function feedGrowth(rig: Rig): Promise<Results> {
  const { manyFeeds: count } = rig.sizes;
  const smallCount = Math.round(count / 10);
  const publisher = await startPublisher(rig.scope, count + Math.round(smallCount / 2), SHORT_FEEDS);
  const [feeds, warmUp] = [publisher.feeds.slice(0, count), publisher.feeds.slice(count)];

  const smallMs: number[] = [];
  async function runSmallUpTo(rounds: number) {
    while (smallMs.length < rounds) {
      const small = await withRig({ ...rig, label: `${rig.label}-small` }, (inner) =>
        collectCold(inner, warmUp, feeds.slice(0, smallCount)),
      );
      smallMs.push(small);
    }
  }
  await runSmallUpTo(Math.floor(rig.rounds / 2));
  const large = await withRig(rig, (inner) => collectCold(inner, warmUp, feeds));
  await runSmallUpTo(rig.rounds);

  const collectedItem = growthOf([smallMs, [large]]);
  const work = `The first collection of ${smallCount} ${SHAPE}, against one run of ${count}. The ratio is 1 over the growth.`;
  return { feedGrowth: { ratio: 1 / collectedItem.growth, target: GROWTH_TARGET, work, collectedItem } };
}
