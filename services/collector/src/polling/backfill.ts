import { MINUTE } from '@freshet/base/clock';
import type { Settings } from '@freshet/base/settings';
import { keyOf } from '@freshet/content/keys.ts';
import { queueTasks } from '@freshet/core/items';
import { type Limits, limitsOf, lockFeedLinks } from '@freshet/core/links';
import { isOnlyForFullAccounts } from '@freshet/core/usage';
import {
  all,
  backfills,
  type FeedLinkRow,
  feedLinks,
  isOneOf,
  items,
  type Queryable,
  type Transaction,
} from '@freshet/db';
import { FetchError, unlessTransient } from '@freshet/net';
import { eq, isNotNull, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import type { WakeableJob } from '../queue/job.ts';
import { startFetchingTasks } from '../queue/task-workers.ts';
import type { Document } from './document.ts';
import { fetchFeed, readResponse, type SuccessfulPoll } from './fetch-feed.ts';
import { addressNamed } from './leads.ts';
import { announce, saveItems } from './save-items.ts';
import { collectsAll, MAX_PAGES } from './window.ts';

// An archive reads its feed's further pages once. Each page is a task, which queues the next as it is saved.

/** Each holds a whole document in memory. */
const CAPACITY = 2;
/** How often a backfill whose accounts are full looks for room. */
const WAIT_FOR_ROOM = 10 * MINUTE;

type Backfill = Awaited<ReturnType<typeof loadBackfills>>[number];

const queuePage = (tx: Transaction, id: number, urlToFetch: string, now: number) =>
  queueTasks(tx, 'backfill', [{ id, time: new Date(now), urlToFetch }]);

/**
 * Begins the backfills that these polls of locked links call for, and resumes any that an outage ended. A link that is
 * no archive lets its old items go, so it may be backfilled again.
 */
export async function planBackfills(
  tx: Transaction,
  polls: { link: Pick<FeedLinkRow, 'id' | 'url' | keyof Limits>; outcome: SuccessfulPoll }[],
  settings: Settings,
  now: number,
): Promise<void> {
  const others: number[] = [];
  for (const { link, outcome } of polls) {
    const nextUrl = outcome.document?.nextUrl;
    if (!nextUrl) continue;
    if (!collectsAll(limitsOf(link, settings))) {
      others.push(link.id);
      continue;
    }
    const [planned] = await tx
      .insert(backfills)
      .values({ feedLinkId: link.id, nextUrl: nextUrl === link.url ? null : nextUrl, pageKeys: [keyOf(link.url)] })
      .onConflictDoUpdate({ target: backfills.feedLinkId, set: { nextUrl: sql`${backfills.nextUrl}` } })
      .returning();
    if (planned?.nextUrl) await queuePage(tx, link.id, planned.nextUrl, now);
  }
  if (others.length > 0) await tx.delete(backfills).where(isOneOf(backfills.feedLinkId, others));
}

const pageUrl = sql<string>`${backfills.nextUrl}`;

const loadBackfills = (db: Queryable, ids: number[]) =>
  db
    .select({ id: feedLinks.id, link: feedLinks, url: pageUrl, pageKeys: backfills.pageKeys, isOnlyForFullAccounts })
    .from(backfills)
    .innerJoin(feedLinks, eq(feedLinks.id, backfills.feedLinkId))
    .where(all(isOneOf(backfills.feedLinkId, ids), isNotNull(backfills.nextUrl)));

/** Undefined when the page is gone or is no feed, which ends the backfill. A fault that may pass is thrown. */
async function fetchPage(context: CollectorOptions, { link, url }: Backfill): Promise<Document | undefined> {
  const address = addressNamed(url, link);
  if (!address) return undefined;
  const target = { link: { ...link, ...address }, lastSuccessAt: null, lastDocument: null };
  return fetchFeed(context, target, {})
    .then(async (response) => (await readResponse(context, target, response)).document)
    .catch(unlessTransient);
}

async function savePage({ clock, settings }: CollectorOptions, tx: Transaction, backfill: Backfill, page?: Document) {
  const { id, url } = backfill;
  const now = clock.now();
  const pageKeys = [...backfill.pageKeys, keyOf(url)];
  const goesOn = page?.nextUrl && pageKeys.length < MAX_PAGES && !pageKeys.includes(keyOf(page.nextUrl));
  const nextUrl = goesOn ? page.nextUrl : null;
  await lockFeedLinks(tx, [id]);
  // Another copy may have saved the page, or the link may have changed.
  const { count } = await tx
    .update(backfills)
    .set({ nextUrl, pageKeys })
    .where(all(eq(backfills.feedLinkId, id), eq(backfills.nextUrl, url)));
  if (count === 0 || !page) return;
  if (nextUrl) await queuePage(tx, id, nextUrl, now);
  // Undated entries go behind those of the pages before, or the oldest would head the timeline.
  const [oldest] = await tx
    .select({ time: items.time })
    .from(items)
    .where(eq(items.feedLinkId, id))
    .orderBy(items.time)
    .limit(1);
  const undatedAt = +(oldest?.time ?? now) - 1;
  // An older page may hold an older version of an entry, so it edits and deletes nothing.
  const document = { ...page, deletedGuidKeys: [] };
  const documents = [{ linkId: id, document, isPartial: true, undatedAt }];
  await announce(tx, await saveItems(tx, documents, settings, now, async () => []), now, { isBackfill: true });
}

export function startBackfills(context: CollectorOptions): WakeableJob {
  const { db, clock, settings } = context;
  return startFetchingTasks(context, {
    kind: 'backfill',
    capacity: CAPACITY,
    load: async (ids) => (await loadBackfills(db, ids)).filter(({ link }) => collectsAll(limitsOf(link, settings))),
    async work(backfill) {
      if (backfill.isOnlyForFullAccounts)
        throw new FetchError('SERVER_BUSY', 'its accounts are full', { retryAt: clock.now() + WAIT_FOR_ROOM });
      const page = await fetchPage(context, backfill);
      await db.transaction((tx) => savePage(context, tx, backfill, page));
    },
  });
}
