import { pathToFileURL } from 'node:url';
import { parentPort, workerData } from 'node:worker_threads';
import { FULL_FEEDS, generateFeed } from '../content/feed.ts';
import { formatOf } from '../content/formats.ts';
import { times } from '../content/random.ts';
import type { ParseRates } from './parser.ts';

/** As much of the collector's parsing thread as every release has. */
interface ParserBundle {
  feed(request: object): { value: { settled: number[]; unsettled: unknown[] } };
}

const { bundle, count } = workerData as { bundle: string; count: number };
const parser: ParserBundle = await import(pathToFileURL(bundle).href);

const now = Date.now();
const documents = times(count, (number) => {
  const feed = generateFeed(number, 'http://127.0.0.1', FULL_FEEDS, now);
  const { mediaType: contentType, render } = formatOf(feed);
  const window = { cutoff: 0, maxCount: feed.entries.length };
  return { bytes: Buffer.from(render(feed)), contentType, url: feed.site, window, now };
});

/** The CPU time is the whole process's, so that it includes the garbage collector's threads. */
async function readAll(settledBefore?: number[][]) {
  const before = process.cpuUsage();
  const settled: number[][] = [];
  for (const [index, document] of documents.entries()) {
    const { value } = parser.feed({ ...document, settled: settledBefore?.[index] ?? [] });
    const expected = settledBefore ? 0 : document.window.maxCount;
    if (value.unsettled.length !== expected)
      throw new Error(`${value.unsettled.length} entries, not ${expected}, were new.`);
    settled.push(value.settled);
    // As between a thread's tasks.
    await new Promise(setImmediate);
  }
  const { user, system } = process.cpuUsage(before);
  return { settled, rate: count / ((user + system) / 1e6) };
}

async function measure(): Promise<ParseRates> {
  const first = await readAll();
  return { allNew: first.rate, unchanged: (await readAll(first.settled)).rate };
}

parentPort?.on('message', async () => parentPort?.postMessage(await measure()));
parentPort?.postMessage(await measure());
