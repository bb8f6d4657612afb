import { generateArchiveTexts } from '../content/archive.ts';
import type { Results } from '../result.ts';
import type { Rig } from '../rig/rig.ts';
import { fillFreshet } from '../sides/fill.ts';
import { startFreshet } from '../sides/freshet.ts';
import { itemGrowth } from './item-growth.ts';
import { list } from './list.ts';

/** The benchmarks on a large store of items, which is filled once for both. */
export async function archive(rig: Rig): Promise<Results> {
  const stored = { texts: generateArchiveTexts(), count: rig.sizes.items };
  const freshet = await startFreshet(rig);
  await fillFreshet(freshet, stored);
  const results: Results = {};
  if (rig.names.includes('list')) results.list = await list(rig, freshet, stored);
  // Second, since it adds items.
  if (rig.names.includes('itemGrowth')) results.itemGrowth = await itemGrowth(rig, freshet, stored);
  return results;
}
