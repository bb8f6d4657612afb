import { MAX_PAGE_SIZE } from '@freshet/base/contract';
import { type Caller, requireRole } from '@freshet/core/access';
import { feedItemOf, type ItemContent } from '@freshet/core/items';
import { limitsOf } from '@freshet/core/links';
import { vectorLiteral } from '@freshet/core/search';
import { applyOverrides } from '@freshet/core/subscriptions';
import { arrayOf, type Queryable } from '@freshet/db';
import { type DiscoverFeedsRequest, freshnessOf, type PreviewFeedRequest } from '@freshet/proto';
import { sql } from 'drizzle-orm';
import type { App } from '../app.ts';
import { advertisedIn } from '../polling/leads.ts';
import { parseFeed } from '../polling/parser.ts';
import { leftOutOf, successOf } from '../polling/result.ts';
import { timeOf } from '../polling/window.ts';
import { addressesOf } from '../subscriptions/address.ts';
import { findFeed, loadFeedRequest } from '../subscriptions/find-feed.ts';

/** PostgreSQL judges the filter, as it will once the entries are stored. */
async function applyFilter(db: Queryable, entries: ItemContent[], tsquery: string | null): Promise<ItemContent[]> {
  if (tsquery === null) return entries;
  const vectors = arrayOf(
    entries.map((entry) => vectorLiteral(entry.search)),
    'text',
  );
  const rows = await db.execute<{ passes: boolean }>(sql`
    select vector::tsvector @@ ${tsquery}::tsquery as passes from unnest(${vectors}) with ordinality as entry(vector, place)
    order by place`);
  return entries.filter((_, index) => rows[index]?.passes);
}

/** What a first poll would store, from the document alone. Nothing is written. */
export async function previewFeed(app: App, caller: Caller, request: PreviewFeedRequest) {
  requireRole(caller, 'member');
  const { db, clock, settings, signer } = app;
  const wanted = { ...(await loadFeedRequest(app, caller, request)), isPreview: true };
  const { source, subscription, outcome } = await findFeed(app, wanted);
  if (!outcome?.document) throw new Error('a preview did not read its feed');
  const { document } = outcome;
  const own = applyOverrides({ defaults: wanted.defaults, settings }, subscription, wanted.overrides);
  const limits = limitsOf(own, settings);
  const now = clock.now();

  const entries = document.changedEntries.toReversed();
  const title = own.title ?? (document.title || subscription?.importedTitle);
  const items = (await applyFilter(db, entries, own.filterTsquery)).slice(0, MAX_PAGE_SIZE).map((entry) => {
    const time = new Date(timeOf(entry.publishedAt, now));
    const item = feedItemOf({ ...entry, time, fetchedAt: new Date(now) }, signer);
    return { ...item, feedTitle: title ?? '', freshness: freshnessOf(time, now) };
  });
  const hidden = entries.filter((entry) => now - timeOf(entry.publishedAt, now) >= limits.displayMaxAge).length;
  const result = successOf(leftOutOf(document, limits), outcome, { added: entries.length, updated: 0, hidden }, limits);
  return { url: (outcome.movedTo ?? source).url, title, result, items, pageRule: document.pageRule };
}

export async function discoverFeeds(app: App, caller: Caller, request: DiscoverFeedsRequest) {
  requireRole(caller, 'member');
  const { response } = await app.fetchAddress(caller, addressesOf(app.keyring, request.url));
  const contentType = response.headers['content-type'];
  const feed = await parseFeed(app.clock, {
    bytes: response.body,
    url: response.url.href,
    contentType,
    window: { cutoff: 0, maxCount: 0 },
    now: app.clock.now(),
    knownFingerprints: [],
  });
  // A feed that its label does not fit is still one, and adding it says what to set.
  if ('refusal' in feed && feed.reason !== 'CHARSET') return { candidates: await advertisedIn(app, response) };
  const mediaType = contentType?.split(';')[0]?.trim();
  return {
    candidates: [{ url: response.permanentUrl.href, title: 'value' in feed ? feed.value.title : '', mediaType }],
  };
}
