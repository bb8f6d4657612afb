import { FULL_FEEDS } from '../content/feed.ts';
import { compare, type Result } from '../result.ts';
import { entriesIn, type PublishedFeed, startPublisher } from '../rig/publisher.ts';
import { type Rig, withRig } from '../rig/rig.ts';
import { alternate, mediansOf, secondsOf, valuesOf } from '../rig/timing.ts';
import { ENRICHED, PLAIN, startFreshet } from '../sides/freshet.ts';
import { checkStoredItems } from '../sides/side.ts';

async function collectEnriched(rig: Rig, feeds: PublishedFeed[]) {
  const freshet = await startFreshet(rig, ENRICHED);
  await freshet.subscribe(feeds);
  const seconds = await freshet.collect();
  const storySeconds = await secondsOf(() => freshet.database.waitForNo(`tasks where kind = 'story'`));
  await checkStoredItems([freshet], entriesIn(feeds));
  const { withStory, withThumbnail } = await freshet.countEnriched();
  if (withStory !== entriesIn(feeds)) throw new Error(`Only ${withStory} items were given a story.`);
  return {
    untilSearchable: entriesIn(feeds) / seconds,
    untilAllHaveStories: entriesIn(feeds) / (seconds + storySeconds),
    thumbnailsByThen: withThumbnail,
  };
}

async function collectPlain(rig: Rig, feeds: PublishedFeed[]): Promise<number> {
  const freshet = await startFreshet(rig, PLAIN);
  await freshet.subscribe(feeds);
  return entriesIn(feeds) / (await freshet.collect());
}

export async function coldEnriched(rig: Rig): Promise<Result> {
  const { feeds } = await startPublisher(rig.scope, rig.sizes.feeds, FULL_FEEDS);
  const [enriched, plain] = await alternate(
    rig.rounds,
    () => withRig(rig, (inner) => collectEnriched(inner, feeds)),
    () => withRig(rig, (inner) => collectPlain(inner, feeds)),
  );
  const { untilAllHaveStories, thumbnailsByThen } = mediansOf(enriched);
  return {
    ...compare('items/s', valuesOf(enriched, 'untilSearchable'), 'Freshet with both off', plain),
    target: 0.65,
    work: `The first collection of ${feeds.length} feeds with stories and enrichment on, over the same with both off. Pages and pictures are fetched at the default rate for each of 16 hosts.`,
    untilAllHaveStories,
    thumbnailsByThen,
  };
}
