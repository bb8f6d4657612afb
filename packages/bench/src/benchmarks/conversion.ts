import { SECOND } from '@freshet/base/clock';
import { listenAsPublisher } from '@freshet/testkit/publisher';
import { rss } from '@freshet/testkit/samples';
import type { Results } from '../result.ts';
import type { Rig } from '../rig/rig.ts';
import { median, repeat, secondsOf } from '../rig/timing.ts';
import { startFreshet } from '../sides/freshet.ts';
import { posts } from './overloads.ts';

const ITEMS = 100;
const TARGET_MS = 3.4;

/** Each round reads a feed of its own, so that no item has been converted before. The first only warms the service. */
export async function conversion(rig: Rig): Promise<Results> {
  const site = await rig.scope.own(
    () => listenAsPublisher(),
    (started) => started.close(),
  );
  const freshet = await startFreshet(rig);
  const entries = posts(ITEMS, 25, site.origin);
  const [, ...samples] = await repeat(rig.rounds + 1, async (round) => {
    const request = { url: site.serve(`/${round}`, rss(entries)), overrides: { archive: true } };
    const { feedLink } = await freshet.call<{ feedLink: { id: string } }>('AddFeedLink', request);
    const page = { feedLinkIds: [feedLink.id], pageSize: ITEMS, includeText: true, includeMarkdown: true };
    return ((await secondsOf(() => freshet.fetchItems(page))) * SECOND) / ITEMS;
  });
  const kilobytes = median(entries.map(({ content = '' }) => content.length)) / 1000;
  return {
    conversion: {
      ratio: TARGET_MS / median(samples),
      target: 1,
      work: `The first page that asks for the text and Markdown of ${ITEMS} items of ${kilobytes.toFixed(0)} KB. The ratio is ${TARGET_MS} ms over the time for an item.`,
      msPerItem: median(samples),
    },
  };
}
