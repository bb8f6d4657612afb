import pLimit from 'p-limit';
import { SHORT_FEEDS } from '../content/feed.ts';
import { times } from '../content/random.ts';
import type { Results } from '../result.ts';
import { entriesIn, startPublisher } from '../rig/publisher.ts';
import type { Rig } from '../rig/rig.ts';
import { secondsOf, waitUntil } from '../rig/timing.ts';
import { readerName } from '../sides/fill.ts';
import { SCHEDULED, startFreshet } from '../sides/freshet.ts';

const FEEDS = 100;
const IMPORTS_AT_ONCE = 4;

export async function sharing(rig: Rig): Promise<Results> {
  const { feeds, addEntries, takeAnswers } = await startPublisher(rig.scope, FEEDS, SHORT_FEEDS);
  const freshet = await startFreshet(rig, SCHEDULED);
  const { sql, count } = freshet.database;
  async function requestsOfRound(): Promise<number> {
    const isDone = async () =>
      (await sql`select 1 from feed_link_availability where next_check_at <= now() limit 1`).length === 0;
    await waitUntil('a round of polls', isDone);
    const { full, notModified } = await takeAnswers();
    return full + notModified;
  }

  const readers = times(rig.sizes.manyAccounts, (number) => freshet.as(readerName(number)));
  const importSeconds = await secondsOf(() =>
    pLimit(IMPORTS_AT_ONCE).map(readers, (reader) => reader.subscribe(feeds)),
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
    sharing: {
      ratio: 1 / Math.max(firstRound / FEEDS, nextRound / FEEDS, copiesOfEachItem),
      target: 1,
      rounds: 1,
      work: `${readers.length} accounts import the same ${FEEDS} feeds, which are then due again. The ratio is 1 over the requests for each feed in a round, or over the copies of each item if those are more.`,
      requests: { firstRound, nextRound },
      copiesOfEachItem,
      subscriptions: await count('subscriptions'),
      importSeconds,
    },
  };
}
