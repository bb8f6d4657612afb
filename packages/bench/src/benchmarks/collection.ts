import { FULL_FEEDS } from '../content/feed.ts';
import { compare, type Results } from '../result.ts';
import { entriesIn, type Publisher, startPublisher } from '../rig/publisher.ts';
import { progress, type Rig, withRig } from '../rig/rig.ts';
import { alternate, median, repeat, withCpuMs } from '../rig/timing.ts';
import { startFreshet } from '../sides/freshet.ts';
import { DEFAULT_WORKERS, startMiniflux } from '../sides/miniflux.ts';
import { checkLastItemIsFound, checkStoredItems, type Side } from '../sides/side.ts';

const PHASES = ['cold', 'steady', 'notModified'] as const;
type Phase = (typeof PHASES)[number];
type ByPhase<T> = Record<Phase, T>;

const TARGETS: ByPhase<number> = { cold: 2, steady: 15, notModified: 2 };
const SWEPT_WORKERS = [4, 8, 16, 32];
/** A pass of 304s is over so soon that one would be mostly noise. */
const NOT_MODIFIED_PASSES = 5;

const byPhase = <T>(make: (phase: Phase) => T): ByPhase<T> => ({
  cold: make('cold'),
  steady: make('steady'),
  notModified: make('notModified'),
});

/** One pass over all feeds: items a second when cold, and otherwise feeds a second. */
async function pass(side: Side, { feeds, takeAnswers }: Publisher, phase: Phase): Promise<number> {
  const { result: seconds, serverMs, databaseMs } = await withCpuMs(side, side.database, side.collect);
  const count = phase === 'cold' ? entriesIn(feeds) : feeds.length;
  const [rate, server, database] = [count / seconds, serverMs / count, databaseMs / count];
  progress(
    `${side.name}, ${phase}: ${rate.toFixed(0)} a second, each ${server.toFixed(2)} CPU-ms and ${database.toFixed(2)} in PostgreSQL.`,
  );
  const answers = await takeAnswers();
  if (answers[phase === 'notModified' ? 'notModified' : 'full'] !== feeds.length) {
    throw new Error(`In ${phase}, ${side.name} got ${JSON.stringify(answers)} from ${feeds.length} feeds.`);
  }
  await checkLastItemIsFound(side);
  if (phase !== 'notModified') await side.database.settle();
  return rate;
}

/** The rates of one side or two in a phase. `round` decides which goes first. */
async function runPhase(phase: Phase, publisher: Publisher, round: number, first: Side, second?: Side) {
  if (phase === 'steady') await publisher.addEntries(0, Infinity);
  const turnOf = (side: Side) => () => pass(side, publisher, phase);
  const [passes, firstRound] = phase === 'notModified' ? [NOT_MODIFIED_PASSES, 0] : [1, round];
  return alternate(passes, turnOf(first), second && turnOf(second), firstRound);
}

/** Miniflux's rates with each pool size, on a smaller set of feeds. */
async function sweep(outer: Rig) {
  const rates = byPhase((): Record<number, number> => ({}));
  for (const workers of SWEPT_WORKERS) {
    progress(`Trying Miniflux with ${workers} workers.`);
    await withRig(outer, async (rig) => {
      const publisher = await startPublisher(rig.scope, rig.sizes.batchFeeds, FULL_FEEDS);
      const miniflux = await startMiniflux(rig);
      if (!miniflux) return;
      await miniflux.useWorkers(workers);
      await miniflux.subscribe(publisher.feeds);
      for (const phase of PHASES)
        rates[phase][workers] = median((await runPhase(phase, publisher, 0, miniflux)).flat());
    });
  }
  return rates;
}

const fastestIn = (rates: Record<number, number> = {}) =>
  Number(Object.entries(rates).sort(([, a], [, b]) => b - a)[0]?.[0] ?? DEFAULT_WORKERS);

/** One round, on new databases and new processes. Gives Freshet's rates and the peer's. */
async function runRound(rig: Rig, round: number, workers: ByPhase<number>) {
  const publisher = await startPublisher(rig.scope, rig.sizes.feeds, FULL_FEEDS);
  const freshet = await startFreshet(rig);
  const miniflux = await startMiniflux(rig);
  const sides = miniflux ? [freshet, miniflux] : [freshet];
  for (const side of sides) await side.subscribe(publisher.feeds);

  const rates = byPhase(() => ({ freshet: [] as number[], peer: [] as number[] }));
  let published = entriesIn(publisher.feeds);
  for (const phase of PHASES.filter((name) => name === 'cold' || rig.names.includes(name))) {
    if (phase === 'steady') published += publisher.feeds.length;
    await miniflux?.useWorkers(workers[phase]);
    const [ours, peer] = await runPhase(phase, publisher, round, freshet, miniflux);
    rates[phase] = { freshet: ours, peer };
    await checkStoredItems(sides, published);
  }
  return { rates, items: entriesIn(publisher.feeds) };
}

export async function collection(rig: Rig): Promise<Results> {
  const swept = rig.minifluxBin && !rig.quick ? await sweep(rig) : undefined;
  const workers = byPhase((phase) => fastestIn(swept?.[phase]));
  const rounds = await repeat(rig.rounds, (round) => withRig(rig, (inner) => runRound(inner, round, workers)));

  const { feeds } = rig.sizes;
  const work = {
    cold: `The first collection of ${feeds} feeds with ${rounds[0]?.items} items, until all are searchable.`,
    steady: `Each of ${feeds} feeds has one new entry.`,
    notModified: `Each of ${feeds} feeds answers 304.`,
  };
  return byPhase((phase) => ({
    ...compare(
      phase === 'cold' ? 'items/s' : 'feeds/s',
      rounds.flatMap(({ rates }) => rates[phase].freshet),
      'Miniflux',
      rounds.flatMap(({ rates }) => rates[phase].peer),
    ),
    work: work[phase],
    target: TARGETS[phase],
    ...(rig.minifluxBin && { minifluxWorkers: workers[phase], minifluxByWorkers: swept?.[phase] }),
  }));
}
