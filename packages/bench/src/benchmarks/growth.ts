import { SECOND } from '@freshet/base/clock';
import { wordFinder } from '../content/archive.ts';
import { FULL_FEEDS, SHORT_FEEDS } from '../content/feed.ts';
import type { Result } from '../result.ts';
import { medianLatency } from '../rig/load.ts';
import { batchOf, entriesIn, type PublishedFeed, startPublisher } from '../rig/publisher.ts';
import { type Rig, withRig } from '../rig/rig.ts';
import { median, mediansOn, repeat } from '../rig/timing.ts';
import { type Archive, CHANNEL, LINKS } from '../sides/fill.ts';
import { type Freshet, startFreshet } from '../sides/freshet.ts';
import { checkLastItemIsFound, checkStoredItems } from '../sides/side.ts';

/** Ten times the size may cost one and a half times as much. */
const GROWTH_TARGET = 1 / 1.5;

/** The share of items that hold each word. Below some 4%, a search's short walk seldom fills a page. */
export const WORDS = { common: 0.3, middling: 0.01, uncommon: 0.005, scarce: 0.003, rare: 0.0001 };

const growthOf = ([smallMs, largeMs]: readonly [number, number]) => ({ smallMs, largeMs, growth: largeMs / smallMs });

export async function itemGrowth(rig: Rig, small: Freshet, large: Freshet, archive: Archive): Promise<Result> {
  const { rounds, sizes } = rig;
  const onBoth = async (measure: (freshet: Freshet, round: number) => Promise<number>) =>
    growthOf(await mediansOn(rounds, [small, large], measure));

  const requests: Record<string, object> = { page: { includeContent: true } };
  const wordIn = wordFinder(archive.texts);
  for (const [kind, share] of Object.entries(WORDS)) {
    const [query = ''] = wordIn(share);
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
    const rate = await side.collectNew(batchOf(rig, feeds, round));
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
export async function feedGrowth(rig: Rig): Promise<Result> {
  const { manyFeeds: count } = rig.sizes;
  const smallCount = Math.round(count / 10);
  const publisher = await startPublisher(rig.scope, count + Math.round(smallCount / 2), SHORT_FEEDS);
  const [feeds, warmUp] = [publisher.feeds.slice(0, count), publisher.feeds.slice(count)];

  const runSmall = () =>
    withRig({ ...rig, label: `${rig.label}-small` }, (inner) => collectCold(inner, warmUp, feeds.slice(0, smallCount)));
  const before = await repeat(Math.floor(rig.rounds / 2), runSmall);
  const large = await withRig(rig, (inner) => collectCold(inner, warmUp, feeds));
  const after = await repeat(rig.rounds - before.length, runSmall);

  const collectedItem = growthOf([median([...before, ...after]), large]);
  const work = `The first collection of ${smallCount} ${SHAPE}, against one run of ${count}. The ratio is 1 over the growth.`;
  return { ratio: 1 / collectedItem.growth, target: GROWTH_TARGET, work, collectedItem };
}
