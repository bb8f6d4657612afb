import { sumOf } from '@freshet/base/collections';
import { LONG_TEXTS } from '../content/archive.ts';
import { times } from '../content/random.ts';
import { compare, type Result } from '../result.ts';
import { CLIENTS, type Get, medianLatency, requestsPerSecond } from '../rig/load.ts';
import type { Rig } from '../rig/rig.ts';
import { median, mediansOf, mediansOn, repeat, secondsOf } from '../rig/timing.ts';
import { type Archive, fillAccounts, fillMiniflux, LINKS, readerName, SUBSCRIPTIONS } from '../sides/fill.ts';
import type { Client, Freshet } from '../sides/freshet.ts';
import { type Miniflux, startMiniflux } from '../sides/miniflux.ts';

/** Every entry is unread, and naming the status lets Miniflux use another index, so it gets the faster request. */
export async function fastestRequest(miniflux: Miniflux, freshet: Freshet) {
  const expectedUrls = (await freshet.fetchItems({})).map((item) => item.url);
  const [plain, unread] = [miniflux.pageRequest(), miniflux.pageRequest('&status=unread')];
  for (const request of [plain, unread]) {
    const urls = await miniflux.fetchEntries(request);
    if (urls.length !== 20 || urls.join() !== expectedUrls.join())
      throw new Error('The two sides list different items.');
  }
  const plainSeconds = await secondsOf(() => miniflux.fetchEntries(plain));
  return plainSeconds <= (await secondsOf(() => miniflux.fetchEntries(unread))) ? plain : unread;
}

export async function list(rig: Rig, freshet: Freshet, archive: Archive): Promise<Result> {
  const { rounds, sizes } = rig;
  const work = `The newest 20 of ${archive.count} items, with content, as JSON, for ${CLIENTS} clients. Items older than the newest ${LONG_TEXTS} are short.`;
  const loadFreshet = () => requestsPerSecond(freshet.newestPage, sizes.loadSeconds);

  const miniflux = await startMiniflux(rig);
  if (miniflux) await fillMiniflux(miniflux, archive);
  const request = miniflux && (await fastestRequest(miniflux, freshet));
  await loadFreshet();
  // Once, since each request takes it seconds.
  const theirs = request ? [await requestsPerSecond(request, sizes.loadSeconds)] : [];
  return {
    note: 'Miniflux also counts all matching items for every request, which Freshet does not.',
    ...compare('requests/s', await repeat(rounds, loadFreshet), 'Miniflux', theirs),
    target: 10,
    work,
    minifluxQuery: request && new URL(request.url).search,
  };
}

export async function groupByStory({ rounds, sizes }: Rig, freshet: Freshet, archive: Archive): Promise<Result> {
  const grouped = { groupByStory: true };
  if (!(await freshet.fetchItems(grouped)).some(({ storySize = 0 }) => storySize > 1)) {
    throw new Error('No story on the first page has several items.');
  }
  const timePage = (message: object) => medianLatency(freshet.pageRequest(message), sizes.loadSeconds / 2);
  // To warm both.
  await mediansOn(1, [{}, grouped], timePage);
  const [plainMs, groupedMs] = await mediansOn(rounds, [{}, grouped], timePage);
  return {
    ratio: plainMs / groupedMs,
    target: 1 / 3,
    work: `One client's page of 20 of ${archive.count} items, without content. Half are in stories of 2 or 15. The ratio is the plain page's time over the grouped one's.`,
    plainMs,
    groupedMs,
  };
}

const SAMPLED_ACCOUNTS = 10;
/** A round makes only some fifty requests of each kind, and Node compiles its hot code over several hundred. */
const WARMING_ROUNDS = 6;

async function countUnread(reader: Client): Promise<number> {
  const { channels } = await reader.call<{ channels: { unreadCount?: number }[] }>('CollectorService/ListChannels', {});
  const count = sumOf(channels, (channel) => channel.unreadCount ?? 0);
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
  } satisfies Record<string, (reader: Client) => Get>;
  async function timeAll() {
    const costs: Record<string, number> = {};
    for (const [name, requestOf] of Object.entries(requests)) {
      const samples: number[] = [];
      for (const reader of readers)
        samples.push(await medianLatency(requestOf(reader), sizes.loadSeconds / 2 / readers.length));
      costs[name] = median(samples);
    }
    return costs as Record<keyof typeof requests, number>;
  }
  await repeat(WARMING_ROUNDS, timeAll);
  const costs = mediansOf(await repeat(rounds, timeAll));

  return {
    ratio: costs.plainPageMs / Math.max(costs.unreadPageMs, costs.channelCountsMs, costs.linkCountsMs),
    work: `${sizes.manyAccounts} accounts each follow ${SUBSCRIPTIONS} of ${LINKS} links with ${archive.count} items. Pages have no content. The ratio is the time of a plain page over the slowest of an unread page, ListChannels and ListFeedLinks.`,
    ...costs,
    unreadItemsOfOneAccount: unreadItems,
    itemsMarkedSingly: await freshet.database.count('item_states'),
  };
}
