import { FULL_FEEDS } from '../content/feed.ts';
import { compare, type Results } from '../result.ts';
import { entriesIn, type PublishedFeed, startPublisher } from '../rig/publisher.ts';
import { type Rig, withRig } from '../rig/rig.ts';
import { alternate, median, secondsOf, waitUntil } from '../rig/timing.ts';
import { ENRICHED, PLAIN, startFreshet } from '../sides/freshet.ts';
import { checkStoredItems } from '../sides/side.ts';

async function collectEnriched(rig: Rig, feeds: PublishedFeed[]) {
  const freshet = await startFreshet(rig, ENRICHED);
  const { sql } = freshet.database;
  await freshet.subscribe(feeds);
  const seconds = await freshet.collect();
  const haveStories = async () => (await sql`select 1 from tasks where kind = 'story' limit 1`).length === 0;
  const storySeconds = await secondsOf(() => waitUntil('stories', haveStories));
  await checkStoredItems([freshet], entriesIn(feeds));
  const [done] =
    await sql`select count(thumbhash)::int as thumbnails, count(story_id)::int as stories from items left join item_stories on item_stories.item_id = id left join item_thumbnails on item_thumbnails.item_id = id`;
  if (done?.stories !== entriesIn(feeds)) throw new Error(`Only ${done?.stories} items were given a story.`);
  return {
    untilSearchable: entriesIn(feeds) / seconds,
    untilAllHaveStories: entriesIn(feeds) / (seconds + storySeconds),
    thumbnailsByThen: done.thumbnails,
  };
}

async function collectPlain(rig: Rig, feeds: PublishedFeed[]): Promise<number> {
  const freshet = await startFreshet(rig, PLAIN);
  await freshet.subscribe(feeds);
  return entriesIn(feeds) / (await freshet.collect());
}

export async function coldEnriched(rig: Rig): Promise<Results> {
  const { feeds } = await startPublisher(rig.scope, rig.sizes.feeds, FULL_FEEDS);
  const [enriched, plain] = await alternate(
    rig.rounds,
    () => withRig(rig, (inner) => collectEnriched(inner, feeds)),
    () => withRig(rig, (inner) => collectPlain(inner, feeds)),
  );
  const samplesOf = (figure: keyof (typeof enriched)[number]) => enriched.map((round) => round[figure]);
  return {
    coldEnriched: {
      ...compare('items/s', samplesOf('untilSearchable'), 'Freshet with both off', plain),
      target: 0.65,
      work: `The first collection of ${feeds.length} feeds with stories and enrichment on, over the same with both off. Pages and pictures are fetched at the default rate for each of 16 hosts.`,
      untilAllHaveStories: median(samplesOf('untilAllHaveStories')),
      thumbnailsByThen: median(samplesOf('thumbnailsByThen')),
    },
  };
}
