import { FULL_FEEDS, SHORT_FEEDS } from '../content/feed.ts';
import type { Result } from '../result.ts';
import { requestsPerSecond } from '../rig/load.ts';
import type { Memory } from '../rig/program.ts';
import { entriesIn, startPublisher } from '../rig/publisher.ts';
import { progress, type Rig } from '../rig/rig.ts';
import { median } from '../rig/timing.ts';
import { ENRICHED, startFreshet } from '../sides/freshet.ts';
import { checkStoredItems } from '../sides/side.ts';

const LIMIT_MB = 250;
const ROUNDS = 10;
const CHANGING_SHARE = 0.05;
/** Feeds whose every entry is recent. If all were so, the first collection alone would take ten minutes. */
const BUSY_SHARE = 0.05;
const READING_SECONDS = 0.5;

function summarise(samples: Memory[]) {
  const byRound = samples.map(({ residentMb }) => Math.round(residentMb));
  return {
    peakMb: Math.max(...samples.map(({ peakMb }) => peakMb)),
    residentMbByRound: byRound,
    lastOverFirstRounds: median(byRound.slice(-3)) / median(byRound.slice(0, 3)),
  };
}

export async function memory(rig: Rig): Promise<Result> {
  const { manyFeeds: count } = rig.sizes;
  const busyCount = Math.round(count * BUSY_SHARE);
  const busy = await startPublisher(rig.scope, busyCount, FULL_FEEDS);
  const quiet = await startPublisher(rig.scope, count - busyCount, SHORT_FEEDS, {
    lengthWithOld: FULL_FEEDS,
    firstNumber: busyCount,
  });
  const freshet = await startFreshet(rig, ENRICHED);
  const { programs } = freshet;
  // The busy ones by themselves, so that they fill every slot.
  await freshet.collectNew(busy.feeds);
  await freshet.collectNew(quiet.feeds);

  const samples = { collector: [] as Memory[], feeds: [] as Memory[] };
  const changing = Math.round(count * CHANGING_SHARE);
  for (let round = 0; round < ROUNDS; round++) {
    progress(`Memory, round ${round + 1}.`);
    await quiet.addEntries(round * changing, (round + 1) * changing);
    await freshet.collect();
    samples.collector.push(await programs.collector.memory());
    await requestsPerSecond(freshet.newestPage, READING_SECONDS);
    samples.feeds.push(await programs.feeds.memory());
  }
  await checkStoredItems([freshet], entriesIn([...busy.feeds, ...quiet.feeds]) + changing * ROUNDS);

  const services = { collector: summarise(samples.collector), feeds: summarise(samples.feeds) };
  return {
    ratio: LIMIT_MB / Math.max(services.collector.peakMb, services.feeds.peakMb),
    target: 1,
    rounds: ROUNDS,
    work: `${count} feeds of ${FULL_FEEDS.join(' to ')} entries, with stories and enrichment on. In ${busyCount} all entries are recent enough to collect, and in the rest ${SHORT_FEEDS.join(' to ')}. A first collection, then rounds in which ${changing} change and clients read. The ratio is ${LIMIT_MB} MB over the larger service's peak.`,
    ...services,
    stored: await freshet.countEnriched(),
  };
}
