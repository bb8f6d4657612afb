import { availableParallelism } from 'node:os';
import { MINUTE, SECOND } from '@freshet/clock';
import { Piscina } from 'piscina';
import type * as tasks from './parse-thread.ts';
import parseThread from './parse-thread.ts?thread';

type Tasks = typeof tasks;

export type Parser = ReturnType<typeof startParser>;

const LARGE_DOCUMENT = 512 * 1024;

/** A low heap limit also makes V8 collect garbage sooner. On Linux, the threads give way to those that answer calls. */
const pool = (maxThreads: number, heapMb: number, idleTimeout: number) =>
  new Piscina({
    filename: parseThread,
    minThreads: 0,
    maxThreads,
    idleTimeout,
    niceIncrement: process.platform === 'linux' ? 5 : 0,
    resourceLimits: { maxOldGenerationSizeMb: heapMb, maxYoungGenerationSizeMb: 24 },
  });

/** Parses off the main thread, and large documents apart from the rest, so they stall nothing. Callers bound the queue. */
export function startParser() {
  const usual = pool(Math.min(Math.max(availableParallelism() - 1, 1), 4), 256, MINUTE);
  const large = pool(1, 1024, 5 * SECOND);
  return {
    parse: <Name extends keyof Tasks>(
      name: Name,
      input: Parameters<Tasks[Name]>[0],
    ): Promise<ReturnType<Tasks[Name]>> => (input.bytes.length > LARGE_DOCUMENT ? large : usual).run(input, { name }),
    close: () => Promise.all([usual.destroy(), large.destroy()]),
  };
}
