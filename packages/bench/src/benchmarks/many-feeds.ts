import { SECOND } from '@freshet/clock';
import { SHORT_FEEDS } from '../content/feed.ts';
import type { Result, Results } from '../result.ts';
import { requestsPerSecond } from '../rig/load.ts';
import type { Memory } from '../rig/process-facts.ts';
import { entriesIn, type PublishedFeed, type Publisher, startPublisher } from '../rig/publisher.ts';
import { progress, type Rig, withRig } from '../rig/rig.ts';
import { median } from '../rig/timing.ts';
import { type Freshet, startFreshet } from '../sides/freshet.ts';
import { startMiniflux } from '../sides/miniflux.ts';
import { checkLastItemIsFound, checkStoredItems } from '../sides/side.ts';
import { GROWTH_TARGET, growthOf } from './item-growth.ts';

const MEMORY_LIMIT_MB = 300;
const MEMORY_ROUNDS = 10;
const READING_SECONDS = 0.5;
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
  await freshet.database.settle();
  return { freshet, itemMs };
}

function summarise(samples: Memory[]) {
  const byRound = samples.map(({ residentMb }) => Math.round(residentMb));
  const drift = median(byRound.slice(-3)) / median(byRound.slice(0, 3));
  return {
    peakMb: Math.max(...samples.map(({ peakMb }) => peakMb)),
    residentMbByRound: byRound,
    lastOverFirstRounds: drift,
  };
}

async function memory(rig: Rig, freshet: Freshet, { feeds, addEntries }: Publisher): Promise<Result> {
  const miniflux = rig.minifluxBin ? await startMiniflux(rig, rig.minifluxBin) : undefined;
  await miniflux?.subscribe(feeds);
  await miniflux?.collect();
  await miniflux?.database.settle();

  const samples = { collector: [] as Memory[], feeds: [] as Memory[], miniflux: [] as Memory[] };
  const changing = Math.floor(feeds.length / MEMORY_ROUNDS);
  for (let round = 0; round < MEMORY_ROUNDS; round++) {
    progress(`Memory, round ${round + 1}.`);
    await addEntries(round * changing, (round + 1) * changing);
    await freshet.collect();
    samples.collector.push(await freshet.programs.collector.memory());
    await requestsPerSecond(freshet.newestPage, READING_SECONDS);
    samples.feeds.push(await freshet.programs.feeds.memory());
    if (!miniflux) continue;
    await miniflux.collect();
    await requestsPerSecond(miniflux.pageRequest(), READING_SECONDS);
    samples.miniflux.push(await miniflux.memory());
  }
  await checkStoredItems(miniflux ? [freshet, miniflux] : [freshet], entriesIn(feeds) + changing * MEMORY_ROUNDS);

  const services = { collector: summarise(samples.collector), feeds: summarise(samples.feeds) };
  return {
    ratio: MEMORY_LIMIT_MB / Math.max(services.collector.peakMb, services.feeds.peakMb),
    target: 1,
    rounds: MEMORY_ROUNDS,
    work: `${feeds.length} ${SHAPE}: a first collection, then rounds in which a tenth change and clients read. The ratio is ${MEMORY_LIMIT_MB} MB over the larger service's peak.`,
    ...services,
    miniflux: miniflux ? summarise(samples.miniflux) : 'Not measured: MINIFLUX_BIN is not set.',
  };
}

/** The large collection is too long to repeat, so it runs once, with the small one's rounds on either side of it. */
export async function manyFeeds(rig: Rig): Promise<Results> {
  const { manyFeeds: count } = rig.sizes;
  const smallCount = Math.round(count / 10);
  const publisher = await startPublisher(rig.scope, count + Math.round(smallCount / 2), SHORT_FEEDS);
  const [feeds, warmUp] = [publisher.feeds.slice(0, count), publisher.feeds.slice(count)];

  const smallMs: number[] = [];
  async function runSmallUpTo(rounds: number) {
    while (rig.names.includes('feedGrowth') && smallMs.length < rounds) {
      const small = await withRig({ ...rig, label: `${rig.label}-small` }, (inner) =>
        collectCold(inner, warmUp, feeds.slice(0, smallCount)),
      );
      smallMs.push(small.itemMs);
    }
  }
  await runSmallUpTo(Math.floor(rig.rounds / 2));
  const large = await collectCold(rig, warmUp, feeds);
  await runSmallUpTo(rig.rounds);

  const collectedItem = growthOf([smallMs, [large.itemMs]]);
  const work = `The first collection of ${smallCount} ${SHAPE}, against one run of ${count}. The ratio is 1 over the growth.`;
  const results: Results = {
    feedGrowth: { ratio: 1 / collectedItem.growth, target: GROWTH_TARGET, work, collectedItem },
  };
  if (rig.names.includes('memory')) results.memory = await memory(rig, large.freshet, publisher);
  return results;
}
