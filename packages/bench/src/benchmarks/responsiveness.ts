import { FULL_FEEDS } from '../content/feed.ts';
import type { Results } from '../result.ts';
import { after, latencies, requestsPerSecond } from '../rig/load.ts';
import { startPublisher } from '../rig/publisher.ts';
import type { Rig } from '../rig/rig.ts';
import { alternate, median, percentile } from '../rig/timing.ts';
import { startFreshet } from '../sides/freshet.ts';

const FIRST_FEEDS = 10;
/** Between requests, so that the reader is no great load itself. */
const PAUSE_MS = 5;

const summarise = (rounds: number[][]) => ({
  p50Ms: median(rounds.map(median)),
  p99Ms: median(rounds.map((samples) => percentile(samples, 0.99))),
  requests: rounds.flat().length,
});

export async function responsiveness(rig: Rig): Promise<Results> {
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
  return { responsiveness: { ratio: idle.p99Ms / collecting.p99Ms, target: 1 / 3, work, idle, collecting } };
}
