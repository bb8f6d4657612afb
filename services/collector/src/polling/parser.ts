import { availableParallelism } from 'node:os';
import { batcher } from '@freshet/base/batcher';
import { type Clock, formatDuration, MINUTE, SECOND } from '@freshet/base/clock';
import { OverLimitError, threadPool } from '@freshet/base/threads';
import { FetchError } from '@freshet/net';
import type { Document, ParseRequest } from './document.ts';
import type * as tasks from './parse-thread.ts';
import parseThread from './parse-thread.ts?thread';

type Tasks = typeof tasks;

export const LARGE_DOCUMENT = 512 * 1024;
/** What a thread is given at once. A document with no known entries counts for this many times its bytes. */
const [BATCH_BYTES, COST_OF_NEW] = [768 * 1024, 8];

const parserWith = (limits: { maxThreads: number; heapMb: number; idleTimeout: number; timeLimit: number }) => ({
  ...limits,
  threads: threadPool<Tasks>({ ...limits, file: parseThread, isBackground: true }),
});

const maxThreads = Math.min(Math.max(availableParallelism() - 1, 1), 4);
const usual = parserWith({ maxThreads, heapMb: 256, idleTimeout: MINUTE, timeLimit: 20 * SECOND });
const large = parserWith({ maxThreads: 1, heapMb: 1024, idleTimeout: 5 * SECOND, timeLimit: 2 * MINUTE });

type Input<Name extends keyof Tasks> = Parameters<Tasks[Name]>[0];

/** Runs off the main thread, and large documents apart from the rest, so they stall nothing. */
async function inThread<Name extends keyof Tasks>(clock: Clock, name: Name, input: Input<Name>, isLarge: boolean) {
  const { threads, heapMb, timeLimit } = isLarge ? large : usual;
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

const isLarge = ({ bytes }: Pick<ParseRequest, 'bytes'>) => bytes.length > LARGE_DOCUMENT;

/** A list of feeds is quick to read, so only a huge one is worth the memory of another thread. */
const LARGE = { page: LARGE_DOCUMENT, opml: 4 * LARGE_DOCUMENT };

export const parse = <Name extends keyof typeof LARGE>(clock: Clock, name: Name, input: Input<Name>) =>
  inThread(clock, name, input, input.bytes.length > LARGE[name]);

type Job = { clock: Clock; request: ParseRequest };

const parseTogether = (jobs: Job[]) => {
  const [{ clock, request: first }] = jobs as [Job];
  const requests = jobs.map(({ request }) => request);
  return inThread(clock, 'feeds', requests, isLarge(first));
};

/** A thread is idle from each answer until its next message, for about as long as a known feed takes to read. */
const parseInBatch = batcher({
  run: parseTogether,
  isOutage: () => false,
  weightOf: ({ request }) => request.bytes.length * (request.entryKeys ? 1 : COST_OF_NEW),
  maxWeight: BATCH_BYTES,
  concurrency: maxThreads + 1,
});

export async function parseFeed(clock: Clock, request: ParseRequest) {
  const job = { clock, request };
  return (isLarge(request) ? (await parseTogether([job]))[0] : await parseInBatch(job)) as tasks.Parsed<Document>;
}
