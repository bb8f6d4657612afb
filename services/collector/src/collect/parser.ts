import { availableParallelism } from 'node:os';
import { MINUTE } from '@freshet/clock';
import { Piscina } from 'piscina';
import type * as tasks from './parse-thread.ts';
import parseThread from './parse-thread.ts?thread';

type Tasks = typeof tasks;

export type Parser = ReturnType<typeof startParser>;

/** Parses off the main thread, so that a huge document stalls no other call. Its callers bound the queue. */
export function startParser() {
  const pool = new Piscina({
    filename: parseThread,
    minThreads: 0,
    maxThreads: Math.min(Math.max(availableParallelism(), 2), 4),
    idleTimeout: MINUTE,
    resourceLimits: { maxOldGenerationSizeMb: 512, maxYoungGenerationSizeMb: 16 },
  });
  return {
    parse: <Name extends keyof Tasks>(
      name: Name,
      input: Parameters<Tasks[Name]>[0],
    ): Promise<ReturnType<Tasks[Name]>> => pool.run(input, { name }),
    close: () => pool.destroy(),
  };
}
