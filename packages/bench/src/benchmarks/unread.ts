import { times } from '../content/random.ts';
import type { Result } from '../result.ts';
import type { Get } from '../rig/connection.ts';
import { medianLatency } from '../rig/load.ts';
import type { Rig } from '../rig/rig.ts';
import { median, repeat } from '../rig/timing.ts';
import { type Archive, fillAccounts, LINKS, readerName, SUBSCRIPTIONS } from '../sides/fill.ts';
import type { Freshet } from '../sides/freshet.ts';

type Reader = ReturnType<Freshet['as']>;

const SAMPLED_ACCOUNTS = 10;
/** A round makes only some fifty requests of each kind, and Node compiles its hot code over several hundred. */
const WARMING_ROUNDS = 6;

async function countUnread(reader: Reader): Promise<number> {
  const { channels } = await reader.call<{ channels: { unreadCount?: number }[] }>('ListChannels', {});
  const count = channels.reduce((sum, { unreadCount = 0 }) => sum + unreadCount, 0);
  const listed = (await reader.fetchAllItems()).filter((item) => !item.read).length;
  // An item or two may pass the display age between the calls.
  if (count === 0 || Math.abs(count - listed) > 2)
    throw new Error(`${count} unread items are counted, and ${listed} listed.`);
  return count;
}

export async function unread(rig: Rig, freshet: Freshet, archive: Archive): Promise<Result> {
  const { rounds, sizes } = rig;
  await fillAccounts(freshet, archive, sizes.manyAccounts);
  const readers = times(SAMPLED_ACCOUNTS, (number) => freshet.as(readerName(number)));
  const unreadItems = await countUnread(freshet.as(readerName(0)));

  const requests = {
    plainPageMs: () => freshet.pageRequest({}),
    ownPageMs: (reader) => reader.pageRequest({}),
    unreadPageMs: (reader) => reader.pageRequest({ read: false }),
    channelCountsMs: (reader) => reader.readRequest('CollectorService/ListChannels', {}),
    linkCountsMs: (reader) => reader.readRequest('CollectorService/ListFeedLinks', { pageSize: SUBSCRIPTIONS }),
  } satisfies Record<string, (reader: Reader) => Get>;
  async function timeAll() {
    const costs: Record<string, number> = {};
    for (const [name, requestOf] of Object.entries(requests)) {
      const samples: number[] = [];
      for (const reader of readers)
        samples.push(await medianLatency(requestOf(reader), sizes.loadSeconds / 2 / readers.length));
      costs[name] = median(samples);
    }
    return costs;
  }
  await repeat(WARMING_ROUNDS, timeAll);
  const samples = await repeat(rounds, timeAll);
  const costOf = (name: string) => median(samples.map((costs) => costs[name] ?? Number.NaN));

  return {
    ratio: costOf('plainPageMs') / Math.max(costOf('unreadPageMs'), costOf('channelCountsMs'), costOf('linkCountsMs')),
    work: `${sizes.manyAccounts} accounts each follow ${SUBSCRIPTIONS} of ${LINKS} links with ${archive.count} items. Pages have no content. The ratio is the time of a plain page over the slowest of an unread page, ListChannels and ListFeedLinks.`,
    ...Object.fromEntries(Object.keys(requests).map((name) => [name, costOf(name)])),
    unreadItemsOfOneAccount: unreadItems,
    itemsMarkedSingly: await freshet.database.count('item_states'),
  };
}
