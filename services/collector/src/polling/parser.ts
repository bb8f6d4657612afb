import { availableParallelism } from 'node:os';
import { type Clock, formatDuration, MINUTE, SECOND } from '@freshet/base/clock';
import { OverLimitError, threadPool } from '@freshet/base/threads';
import { FetchError } from '@freshet/net';
import type * as tasks from './parse-thread.ts';
import parseThread from './parse-thread.ts?thread';

type Tasks = typeof tasks;

export const LARGE_DOCUMENT = 512 * 1024;

const parserWith = (limits: { maxThreads: number; heapMb: number; idleTimeout: number; timeLimit: number }) => ({
  ...limits,
  threads: threadPool<Tasks>({ ...limits, file: parseThread, isBackground: true }),
});

const maxThreads = Math.min(Math.max(availableParallelism() - 1, 1), 4);
const usual = parserWith({ maxThreads, heapMb: 256, idleTimeout: MINUTE, timeLimit: 20 * SECOND });
const large = parserWith({ maxThreads: 1, heapMb: 1024, idleTimeout: 5 * SECOND, timeLimit: 2 * MINUTE });

/** Parses off the main thread, and large documents apart from the rest, so they stall nothing. */
export async function parse<Name extends keyof Tasks>(clock: Clock, name: Name, input: Parameters<Tasks[Name]>[0]) {
  const { threads, heapMb, timeLimit } = input.bytes.length > LARGE_DOCUMENT ? large : usual;
  try {
    return await threads.run(name, input, { clock, timeLimit });
  } catch (error) {
    if (!(error instanceof OverLimitError)) throw error;
    throw new FetchError(
      'PUBLISHER_FAILED',
      `reading the document took more than ${formatDuration(timeLimit)} or ${heapMb} MB`,
    );
  }
}
