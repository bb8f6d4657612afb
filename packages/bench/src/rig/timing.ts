import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '@freshet/base/clock';

const MAX_WAIT = 30 * MINUTE;

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / SECOND;
}

/** The milliseconds that each call took, of at least one and at most `most`. A call that fails fails them all. */
export async function timeCalls(call: () => Promise<unknown>, isOver: () => boolean, pauseMs = 0, most = Infinity) {
  const samples: number[] = [];
  do {
    if (pauseMs > 0) await sleep(pauseMs);
    samples.push((await secondsOf(call)) * SECOND);
  } while (!isOver() && samples.length < most);
  return samples;
}

export type CpuMeter = { cpuSeconds(): Promise<number> };

/** What `work` gives, and the CPU-milliseconds that it cost a server and its database. */
export async function withCpuMs<T>(server: CpuMeter, database: CpuMeter, work: () => Promise<T>) {
  const before = { server: await server.cpuSeconds(), database: await database.cpuSeconds() };
  const result = await work();
  const serverMs = ((await server.cpuSeconds()) - before.server) * SECOND;
  const databaseMs = ((await database.cpuSeconds()) - before.database) * SECOND;
  return { result, serverMs, databaseMs, totalMs: serverMs + databaseMs };
}

/** Items per CPU-second. The time is the whole process's, so that it includes the garbage collector's threads. */
export async function ratePerCpuSecond<T>(items: T[], work: (item: T, index: number) => void): Promise<number> {
  const before = process.cpuUsage();
  for (const [index, item] of items.entries()) {
    work(item, index);
    // As between a thread's tasks. jsdom lets go of a window only on a later turn of the event loop.
    await new Promise(setImmediate);
  }
  const { user, system } = process.cpuUsage(before);
  return items.length / ((user + system) / 1e6);
}

/** Asks less often as time passes, which keeps both its own cost and its overshoot near 1% of the wait. */
export async function waitUntil(what: string, isDone: () => Promise<boolean>, limit = MAX_WAIT): Promise<void> {
  const start = performance.now();
  while (!(await isDone())) {
    const waited = performance.now() - start;
    if (waited > limit) throw new Error(`Gave up waiting for ${what} after ${limit / SECOND} s.`);
    await sleep(Math.max(5, waited / 100));
  }
}

export function percentile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  const [below = Number.NaN, above = below] = sorted.slice(Math.floor(place));
  return below + (above - below) * (place % 1);
}

export const median = (values: number[]): number => percentile(values, 0.5);

export const valuesOf = <Sample, Figure extends keyof Sample>(samples: Sample[], figure: Figure) =>
  samples.map((sample) => sample[figure]);

/** The median of each figure that the samples have. */
export function mediansOf<Figure extends string>(samples: Record<Figure, number>[]) {
  const figures = Object.keys(samples[0] ?? {}) as Figure[];
  const medians = figures.map((figure) => [figure, median(valuesOf(samples, figure))]);
  return Object.fromEntries(medians) as Record<Figure, number>;
}

type Turn<T> = (round: number) => Promise<T>;

/** Runs two things in each round, and changes which goes first. An absent second one has no samples. */
export async function alternate<A, B>(rounds: number, a: Turn<A>, b: Turn<B> | undefined, firstRound = 0) {
  const [ofA, ofB]: [A[], B[]] = [[], []];
  for (let round = firstRound; round < firstRound + rounds; round++) {
    if (b && round % 2 === 1) ofB.push(await b(round));
    ofA.push(await a(round));
    if (b && round % 2 === 0) ofB.push(await b(round));
  }
  return [ofA, ofB] as const;
}

/** The medians of one measure on two subjects, which take turns. */
export async function mediansOn<T>(
  rounds: number,
  [a, b]: [T, T],
  measure: (subject: T, round: number) => Promise<number>,
) {
  const turnOf = (subject: T) => (round: number) => measure(subject, round);
  const [ofA, ofB] = await alternate(rounds, turnOf(a), turnOf(b));
  return [median(ofA), median(ofB)] as const;
}

export async function repeat<T>(rounds: number, turn: Turn<T>): Promise<T[]> {
  const samples: T[] = [];
  while (samples.length < rounds) samples.push(await turn(samples.length));
  return samples;
}
