import type { Result } from '../result.ts';
import { medianLatency } from '../rig/load.ts';
import type { Rig } from '../rig/rig.ts';
import { alternate, median } from '../rig/timing.ts';
import type { Archive } from '../sides/fill.ts';
import type { Freshet } from '../sides/freshet.ts';

export async function groupByStory({ rounds, sizes }: Rig, freshet: Freshet, archive: Archive): Promise<Result> {
  const grouped = { groupByStory: true };
  if (!(await freshet.fetchItems(grouped)).some(({ storySize = 0 }) => storySize > 1)) {
    throw new Error('No story on the first page has several items.');
  }
  const timer = (message: object) => () => medianLatency(freshet.pageRequest(message), sizes.loadSeconds / 2);
  await alternate(1, timer({}), timer(grouped));
  const [plain, byStory] = await alternate(rounds, timer({}), timer(grouped));
  const [plainMs, groupedMs] = [median(plain), median(byStory)];
  return {
    ratio: plainMs / groupedMs,
    target: 1 / 3,
    work: `One client's page of 20 of ${archive.count} items, without content. Half are in stories of 2 or 15. The ratio is the plain page's time over the grouped one's.`,
    plainMs,
    groupedMs,
  };
}
