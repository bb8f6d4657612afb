import { sumOf } from '@freshet/base/collections';
import pLimit from 'p-limit';
import { FULL_FEEDS, SHORT_FEEDS } from '../content/feed.ts';
import { Random, times } from '../content/random.ts';
import type { Result } from '../result.ts';
import { entriesIn, type PublishedFeed, type Publisher, startPublisher } from '../rig/publisher.ts';
import { type Rig, withRig } from '../rig/rig.ts';
import { mediansOf, repeat, secondsOf, waitUntil } from '../rig/timing.ts';
import { readerName } from '../sides/fill.ts';
import { SCHEDULED, startFreshet } from '../sides/freshet.ts';
import { startMiniflux } from '../sides/miniflux.ts';
import type { Side } from '../sides/side.ts';

interface Account {
  /** The feeds are polled without further asking. */
  subscribe(feeds: PublishedFeed[]): Promise<void>;
  countItems(): Promise<number>;
}

type Host = Side & { addAccount(name: string): Promise<Account> };

const FEEDS = 200;
const FOLLOWED = 40;
const IMPORTS_AT_ONCE = 8;

function chooseFeeds(feeds: PublishedFeed[], account: number): PublishedFeed[] {
  const random = new Random(`account ${account}`);
  const left = [...feeds];
  return times(FOLLOWED, () => left.splice(random.between(0, left.length - 1), 1)).flat();
}

/** `stored` are the feeds whose items the host must hold before every account can read its own. */
async function measure(host: Host, publisher: Publisher, lists: PublishedFeed[][], stored: PublishedFeed[]) {
  const { database, itemTable, name, addAccount } = host;
  const limit = pLimit(IMPORTS_AT_ONCE);
  const accounts = await limit.map(lists, async (feeds, number) => ({
    ...(await addAccount(readerName(number))),
    feeds,
  }));
  const expectedRows = entriesIn(stored);
  const emptyBytes = await database.bytes();
  const seconds = await secondsOf(async () => {
    await limit.map(accounts, ({ subscribe, feeds }) => subscribe(feeds));
    await waitUntil(`${name} to collect`, async () => (await database.count(itemTable)) >= expectedRows);
  });
  for (const { countItems, feeds } of accounts) {
    const count = await countItems();
    if (count !== entriesIn(feeds))
      throw new Error(`An account of ${name} reads ${count} of ${entriesIn(feeds)} items.`);
  }
  await database.settle();
  const { full, notModified } = await publisher.takeAnswers();
  return { seconds, feedRequests: full + notModified, storedBytes: (await database.bytes()) - emptyBytes };
}

async function freshetHost(rig: Rig): Promise<Host> {
  const freshet = await startFreshet(rig, SCHEDULED);
  async function addAccount(name: string): Promise<Account> {
    const { call, subscribe } = freshet.as(name);
    const listLinks = () =>
      call<{ feedLinks?: { unreadCount?: number }[] }>('CollectorService/ListFeedLinks', { pageSize: FOLLOWED });
    await listLinks();
    const countItems = async () => sumOf((await listLinks()).feedLinks ?? [], (link) => link.unreadCount ?? 0);
    return { subscribe, countItems };
  }
  return { ...freshet, addAccount };
}

export async function accounts(rig: Rig): Promise<Result> {
  const { rounds, sizes } = rig;
  const publisher = await startPublisher(rig.scope, FEEDS, FULL_FEEDS);
  const lists = times(sizes.accounts, (account) => chooseFeeds(publisher.feeds, account));
  const followed = lists.flat();
  const runFreshet = async (inner: Rig) => measure(await freshetHost(inner), publisher, lists, [...new Set(followed)]);
  const freshet = mediansOf(await repeat(rounds, () => withRig(rig, runFreshet)));
  // Once, since it takes minutes.
  const miniflux = await startMiniflux(rig);
  const peer = miniflux && (await measure(miniflux, publisher, lists, followed));
  return {
    ratio: peer ? peer.seconds / freshet.seconds : null,
    target: 20,
    work: `${lists.length} accounts each import ${FOLLOWED} of ${FEEDS} feeds, until all can read every item. The peer runs once.`,
    freshet,
    peerName: 'Miniflux',
    peer: peer ?? 'Not measured: MINIFLUX_BIN is not set.',
  };
}

const SHARED_FEEDS = 100;
const SHARED_IMPORTS_AT_ONCE = 4;

export async function sharing(rig: Rig): Promise<Result> {
  const { feeds, addEntries, takeAnswers } = await startPublisher(rig.scope, SHARED_FEEDS, SHORT_FEEDS);
  const freshet = await startFreshet(rig, SCHEDULED);
  const { sql, count, waitForNo } = freshet.database;
  async function requestsOfRound(): Promise<number> {
    await waitForNo('feed_link_availability where next_check_at <= now()');
    const { full, notModified } = await takeAnswers();
    return full + notModified;
  }

  const readers = times(rig.sizes.manyAccounts, (number) => freshet.as(readerName(number)));
  const importSeconds = await secondsOf(() =>
    pLimit(SHARED_IMPORTS_AT_ONCE).map(readers, (reader) => reader.subscribe(feeds)),
  );
  const firstRound = await requestsOfRound();
  const published = entriesIn(feeds) + (await addEntries(0, Infinity)).length;
  // As if the interval had passed.
  await sql`update feed_link_availability set next_check_at = now()`;
  const nextRound = await requestsOfRound();

  for (const reader of [readers[0], readers.at(-1)]) {
    const read = (await reader?.fetchAllItems())?.length;
    if (read !== published) throw new Error(`An account reads ${read} of ${published} items.`);
  }
  const copiesOfEachItem = (await count('items')) / published;
  return {
    ratio: 1 / Math.max(firstRound / SHARED_FEEDS, nextRound / SHARED_FEEDS, copiesOfEachItem),
    target: 1,
    rounds: 1,
    work: `${readers.length} accounts import the same ${SHARED_FEEDS} feeds, which are then due again. The ratio is 1 over the requests for each feed in a round, or over the copies of each item if those are more.`,
    requests: { firstRound, nextRound },
    copiesOfEachItem,
    subscriptions: await count('subscriptions'),
    importSeconds,
  };
}
