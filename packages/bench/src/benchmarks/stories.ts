import { FULL_FEEDS } from '../content/feed.ts';
import { times } from '../content/random.ts';
import type { Result } from '../result.ts';
import type { Database } from '../rig/database.ts';
import { batchOf, entriesIn, type PublishedFeed, startPublisher } from '../rig/publisher.ts';
import { type Rig, withRig } from '../rig/rig.ts';
import { median, repeat, withCpuMs } from '../rig/timing.ts';
import { type Freshet, PLAIN, serve } from '../sides/freshet.ts';

/** The stored items that are really grouped, which fills the lists of candidates and warms the compiler. */
const INDEXED_ITEMS = 10_000;

const lastItemId = async ({ sql }: Database) => Number((await sql`select max(id) from items`)[0]?.max);

async function giveStories({ sql, waitForNo }: Database, afterId: number, throughId: number): Promise<void> {
  const areThese = sql`id > ${afterId} and id <= ${throughId}`;
  await sql`insert into tasks (kind, subject_id, subject_time, host) select 'story', id, time, '' from items where ${areThese}`;
  await waitForNo(`tasks where kind = 'story'`);
  const [left] =
    await sql`select id from items left join item_stories on item_id = id where ${areThese} and story_id is null limit 1`;
  if (left) throw new Error(`Item ${left.id} was given no story.`);
}

/** Grouping a million items would take minutes, so the index gets a story and a term for each of the rest as ballast. */
async function padIndex({ sql, settle }: Database, count: number): Promise<void> {
  await sql`
    insert into stories (id, profile, written_at)
    select -n, (select profile from stories order by id desc limit 1), now() from generate_series(${count}::int, 1, -1) n`;
  await sql`
    insert into story_terms (key, item_count, story_ids, written_at)
    select hashint8extended(n, 0) >> 11, 1, array[-n], now() from generate_series(1, ${count}::int) n order by 1
    on conflict do nothing`;
  await settle();
}

/** Collects each batch with stories off, and then has a second collector do nothing but group it. */
async function costsOn(rig: Rig, freshet: Freshet, [warmUp = [], ...batches]: PublishedFeed[][]) {
  const { database, programs } = freshet;
  await freshet.collectNew(warmUp);
  const storedItems = await lastItemId(database);
  const collected = await repeat(batches.length, async (round) => {
    const feeds = batches[round] ?? [];
    const afterId = await lastItemId(database);
    const { totalMs: ms } = await withCpuMs(programs.collector, database, () => freshet.collectNew(feeds));
    return { afterId, throughId: await lastItemId(database), count: entriesIn(feeds), ms };
  });

  const grouper = await serve(rig, { ...PLAIN, FRESHET_STORIES: 'on', DATABASE_URL: database.url }, 'collector');
  const unindexed = Math.max(0, storedItems - INDEXED_ITEMS);
  await database.sql`delete from item_stories where item_id > ${unindexed}`;
  await giveStories(database, unindexed, storedItems);
  await padIndex(database, unindexed);
  const storyMs: number[] = [];
  for (const { afterId, throughId, count } of collected) {
    const { totalMs } = await withCpuMs(grouper, database, () => giveStories(database, afterId, throughId));
    storyMs.push(totalMs / count);
  }
  return {
    storedItems,
    collectingCpuMs: median(collected.map(({ ms, count }) => ms / count)),
    storyCpuMs: median(storyMs),
  };
}

export async function stories(rig: Rig, smallStore: Freshet, largeStore: Freshet): Promise<Result> {
  const { rounds, sizes } = rig;
  const { feeds } = await startPublisher(rig.scope, sizes.batchFeeds * (rounds + 1), FULL_FEEDS, {
    firstNumber: sizes.batchFeeds * rounds,
  });
  const batches = times(rounds + 1, (round) => batchOf(rig, feeds, round));
  const small = await withRig(rig, (inner) => costsOn(inner, smallStore, batches));
  const large = await withRig(rig, (inner) => costsOn(inner, largeStore, batches));
  return {
    ratio: Math.min(...[small, large].map((costs) => costs.collectingCpuMs / costs.storyCpuMs)),
    target: 2,
    work: `The CPU of the collector and PostgreSQL for each item. The newest ${INDEXED_ITEMS} stored items are in the index of stories, with ballast for the rest. The ratio is collecting's CPU over grouping's, in the worse store.`,
    small,
    large,
    growth: large.storyCpuMs / small.storyCpuMs,
  };
}
