import { dirname, join } from 'node:path';
import { pageFilesIn, readPage } from '../content/page-files.ts';
import { generatePage } from '../content/prose.ts';
import { times } from '../content/random.ts';
import { compare, type Result } from '../result.ts';
import type { Rig } from '../rig/rig.ts';
import { startThread } from '../rig/scope.ts';
import { alternate, mediansOf, repeat, valuesOf } from '../rig/timing.ts';
import articleThread from './article-thread.ts?thread';
import parserThread from './parser-thread.ts?thread';

/** Feeds per CPU-second. */
export interface ParseRates {
  allNew: number;
  unchanged: number;
}

/** The parser as the build has it. */
export async function parser(rig: Rig): Promise<Result> {
  const count = 2 * rig.sizes.batchFeeds;
  const bundle = join(dirname(rig.freshetBin), 'parse-thread.js');
  const { ask } = await startThread(rig.scope, parserThread, { bundle, count });
  const rounds = await repeat(3 * rig.rounds, () => ask<ParseRates>('again'));
  const rates = mediansOf(rounds);
  return {
    ratio: rates.unchanged / rates.allNew,
    work: `Decoding, parsing, sanitising and indexing ${count} feeds. The ratio is the rate when all entries are known over that when all are new.`,
    rounds: rounds.length,
    unit: 'feeds/CPU-s',
    ...rates,
  };
}

export type Extractor = 'freshet' | 'readability';

export interface Extraction {
  /** Pages per CPU-second. */
  rate: number;
  withText: number;
}

/** Generated pages are much alike, so more would only take longer. */
const MAX_GENERATED = 60;

/** Up to `limit` of a folder's pages, spread evenly over their names. */
async function readPages(dir: string, limit: number): Promise<string[]> {
  const names = await pageFilesIn(dir);
  const count = Math.min(limit, names.length);
  return repeat(count, (index) => readPage(dir, names[Math.floor((index * names.length) / count)] ?? ''));
}

export async function article({ scope, pagesDir, sizes, rounds }: Rig): Promise<Result> {
  const pages = pagesDir
    ? await readPages(pagesDir, sizes.pages)
    : times(Math.min(sizes.pages, MAX_GENERATED), (number) => generatePage(number));
  // A thread each, so that neither collects the other's garbage.
  async function start(extractor: Extractor) {
    const { ask } = await startThread(scope, articleThread, { extractor, pages });
    return () => ask<Extraction>(pages);
  }
  const [ours, theirs] = await alternate(rounds, await start('freshet'), await start('readability'));
  return {
    ...compare('pages/CPU-s', valuesOf(ours, 'rate'), 'Readability on jsdom', valuesOf(theirs, 'rate')),
    target: 5,
    work: `${pages.length} ${pagesDir ? 'pages of the given folder' : 'generated pages'}. Freshet also sanitises.`,
    pagesWithText: { freshet: ours[0]?.withText, peer: theirs[0]?.withText },
  };
}
