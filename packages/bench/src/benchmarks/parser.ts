import { dirname, join } from 'node:path';
import type { Results } from '../result.ts';
import type { Rig } from '../rig/rig.ts';
import { startThread } from '../rig/thread.ts';
import { median, repeat } from '../rig/timing.ts';
import parserThread from './parser-thread.ts?thread';

/** Feeds per CPU-second. */
export interface ParseRates {
  allNew: number;
  unchanged: number;
}

/** The parser as the build has it. */
export async function parser(rig: Rig): Promise<Results> {
  const count = 2 * rig.sizes.batchFeeds;
  const bundle = join(dirname(rig.freshetBin), 'parse-thread.js');
  const { ask } = await startThread(rig.scope, parserThread, { bundle, count });
  const rounds = await repeat(3 * rig.rounds, () => ask<ParseRates>('again'));
  const rateOf = (name: keyof ParseRates) => median(rounds.map((rates) => rates[name]));
  return {
    parser: {
      ratio: rateOf('unchanged') / rateOf('allNew'),
      work: `Decoding, parsing, sanitising and indexing ${count} feeds. The ratio is the rate when all entries are known over that when all are new.`,
      rounds: rounds.length,
      unit: 'feeds/CPU-s',
      allNew: rateOf('allNew'),
      unchanged: rateOf('unchanged'),
    },
  };
}
