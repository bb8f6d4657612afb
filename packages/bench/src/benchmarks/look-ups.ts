import { SECOND } from '@freshet/base/clock';
import type { Result } from '../result.ts';
import { entriesIn, type PublishedFeed, startPublisher } from '../rig/publisher.ts';
import { type Rig, withRig } from '../rig/rig.ts';
import { median, repeat, secondsOf, waitUntil } from '../rig/timing.ts';
import { startFreshet } from '../sides/freshet.ts';

const ITEMS_PER_HOST = 10;
const PAGE_DELAY = 300;
const HANGING_HOSTS = 3;
const ITEMS_PER_HANGING_HOST = 50;
/** The most pages a second that eight look-ups at a time could get. */
const EIGHT_SLOTS = (8 * SECOND) / PAGE_DELAY;

async function pagesPerSecond(rig: Rig, slow: PublishedFeed[], hanging: PublishedFeed[]): Promise<number> {
  const freshet = await startFreshet(rig, {});
  const { sql } = freshet.database;
  const isDone = async () =>
    (await sql`select count(*)::int from items where og_image_url <> ''`)[0]?.count === entriesIn(slow);
  const seconds = await secondsOf(async () => {
    await freshet.subscribe([...hanging, ...slow]);
    await waitUntil('look-ups', isDone);
  });
  return entriesIn(slow) / seconds;
}

export async function lookUps(rig: Rig): Promise<Result> {
  const { hosts } = rig.sizes;
  const start = (count: number, items: number, pageDelay: number, subnet: number) =>
    startPublisher(rig.scope, count, [items, items], { hosts: count, isBare: true, pageDelay, subnet });
  const slow = await start(hosts, ITEMS_PER_HOST, PAGE_DELAY, 1);
  const hanging = await start(HANGING_HOSTS, ITEMS_PER_HANGING_HOST, Infinity, 2);
  const rates = await repeat(rig.rounds, () =>
    withRig(rig, (inner) => pagesPerSecond(inner, slow.feeds, hanging.feeds)),
  );
  return {
    ratio: median(rates) / EIGHT_SLOTS,
    target: 4,
    work: `Default settings, from the import until ${entriesIn(slow.feeds)} items on ${hosts} hosts have the picture that their pages name, which take ${PAGE_DELAY} ms. ${HANGING_HOSTS} more hosts never send theirs. Thumbnails are made meanwhile. The ratio is over what eight slots allow.`,
    unit: 'pages/s',
    freshet: median(rates),
    eightSlots: EIGHT_SLOTS,
    samples: rates,
  };
}
