import { generateArchiveTexts } from '../content/archive.ts';
import { attempt, eachAlone, type Results } from '../result.ts';
import type { Rig } from '../rig/rig.ts';
import { fillFreshet } from '../sides/fill.ts';
import { type Freshet, startFreshet } from '../sides/freshet.ts';
import { itemGrowth } from './growth.ts';
import { groupByStory, list, unread } from './list.ts';
import { rankedSearch } from './ranked-search.ts';
import { stories } from './stories.ts';

/** The benchmarks on a large store of items and on one a tenth of its size, which are filled once for all. */
export async function archive(rig: Rig): Promise<Results> {
  const stored = { texts: generateArchiveTexts(), count: rig.sizes.items };
  async function startFilled(label: string, count: number) {
    const freshet = await startFreshet({ ...rig, label });
    await fillFreshet(freshet, { ...stored, count });
    return freshet;
  }
  const large = await startFilled('archive', stored.count);
  let startingSmall: Promise<Freshet> | undefined;
  const small = () => (startingSmall ??= startFilled('archive-small', Math.round(stored.count / 10)));

  // Those that add to the store come last.
  const groups = eachAlone({
    list: (inner) => list(inner, large, stored),
    groupByStory: (inner) => groupByStory(inner, large, stored),
    rankedSearch: async (inner) => rankedSearch(inner, await small(), large, stored),
    itemGrowth: async (inner) => itemGrowth(inner, await small(), large, stored),
    unread: (inner) => unread(inner, large, stored),
    stories: async (inner) => stories(inner, await small(), large),
  });
  const results: Results = {};
  for (const group of groups) Object.assign(results, await attempt(rig, group));
  return results;
}
