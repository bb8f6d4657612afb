import { dirname, join } from 'node:path';
import { compare, type Results } from '../result.ts';
import { type Rig, releaseRig } from '../rig/rig.ts';
import { startThread } from '../rig/thread.ts';
import { alternate } from '../rig/timing.ts';
import parserThread from './parser-thread.ts?thread';

/** Feeds per CPU-second. */
export interface ParseRates {
  allNew: number;
  unchanged: number;
}

/** Today's parser beside the release's, each as its own build has it. */
export async function parser(rig: Rig): Promise<Results> {
  const count = 2 * rig.sizes.batchFeeds;
  async function start({ freshetBin }: Rig) {
    const bundle = join(dirname(freshetBin), 'parse-thread.js');
    const { ask } = await startThread(rig.scope, parserThread, { bundle, count });
    return () => ask<ParseRates>('again');
  }
  const [ours, theirs] = await alternate(3 * rig.rounds, await start(rig), await start(await releaseRig(rig)));
  const compareOn = (name: keyof ParseRates) => {
    const ratesOf = (rounds: ParseRates[]) => rounds.map((rates) => rates[name]);
    return compare('feeds/CPU-s', ratesOf(ours), 'The last release', ratesOf(theirs));
  };
  const work = `Decoding, parsing, sanitising and indexing ${count} feeds whose entries are all new, and in unchanged, all known.`;
  return { parser: { ...compareOn('allNew'), work, rounds: ours.length, unchanged: compareOn('unchanged') } };
}
