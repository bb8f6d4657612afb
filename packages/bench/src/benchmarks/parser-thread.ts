import { pathToFileURL } from 'node:url';
import { workerData } from 'node:worker_threads';
import { FULL_FEEDS, formatOf, generateFeed } from '../content/feed.ts';
import { times } from '../content/random.ts';
import { answerParent } from '../rig/scope.ts';
import { ratePerCpuSecond } from '../rig/timing.ts';
import type { ParseRates } from './parsing.ts';

/** What a poll remembers for the next. */
interface Known {
  knownFingerprints: number[];
  entryKeys: string;
}

/** As much of the collector's parsing thread as is measured. */
interface ParserBundle {
  feeds(requests: [object]): [{ value: Known & { changedEntries: unknown[] } }];
}

const { bundle, count } = workerData as { bundle: string; count: number };
const parser: ParserBundle = await import(pathToFileURL(bundle).href);

const now = Date.now();
const documents = times(count, (number) => {
  const feed = generateFeed(number, 'http://127.0.0.1', FULL_FEEDS, now);
  const { mediaType: contentType, render } = formatOf(feed);
  const window = { cutoff: 0, maxCount: feed.entries.length };
  return { bytes: Buffer.from(render(feed)), contentType, url: feed.url, window, now };
});

async function readAll(knownBefore?: Known[]) {
  const known: Known[] = [];
  const rate = await ratePerCpuSecond(documents, (document, index) => {
    const [{ value }] = parser.feeds([{ ...document, knownFingerprints: [], ...knownBefore?.[index] }]);
    const expected = knownBefore ? 0 : document.window.maxCount;
    if (value.changedEntries.length !== expected)
      throw new Error(`${value.changedEntries.length} entries, not ${expected}, were new.`);
    known.push({ knownFingerprints: value.knownFingerprints, entryKeys: value.entryKeys });
  });
  return { known, rate };
}

async function measure(): Promise<ParseRates> {
  const first = await readAll();
  return { allNew: first.rate, unchanged: (await readAll(first.known)).rate };
}

answerParent(await measure(), measure);
