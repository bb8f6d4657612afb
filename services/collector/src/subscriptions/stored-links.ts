import { unknownId } from '@freshet/base/errors';
import { type Address, isSelectedSubscription, type LinkSelection, lockFeedLinks } from '@freshet/core/links';
import { parseId } from '@freshet/core/requests.ts';
import type { AccountEdit, LinkOverrides } from '@freshet/core/subscriptions';
import {
  all,
  arrayOf,
  feedLinkAvailability as availability,
  type FeedLinkRow,
  feedLinks,
  insertRows,
  type Queryable,
  type SubscriptionRow,
  subscriptions,
  type Transaction,
} from '@freshet/db';
import { type Column, eq, isNull, or, type SQL, sql } from 'drizzle-orm';

/** All that decides what a link's polls bring in. */
export type Source = Address & LinkOverrides & Pick<FeedLinkRow, 'fromPage'>;

/** What tells one link from another. A page's feed and a feed may have the same address. */
type Place = Pick<Source, 'url' | 'fromPage'>;

/** What links are kept by in the maps that this file gives. */
export const keyOfLink = ({ url, fromPage }: Place): string => (fromPage ? `page ${url}` : url);

/** What such a map has for the first of these places that is in it. */
export const firstAt = <T>(byKey: Map<string, T>, urls: string[], fromPage: boolean): T | undefined =>
  urls.flatMap((url) => byKey.get(keyOfLink({ url, fromPage })) ?? [])[0];

/** A subscription with its link. */
export interface Followed {
  link: FeedLinkRow;
  subscription: SubscriptionRow;
}

export function sourceOf({ url, host, authorization, requestHeaders, charset, fromPage, pageRule }: Source): Source {
  return { url, host, authorization, requestHeaders, charset, fromPage, pageRule };
}

/** What such a source gives may differ from what its address gives to anyone else. */
export const isPrivate = (source: Source): boolean =>
  Boolean(source.authorization || source.requestHeaders || source.charset || source.pageRule);

/** The condition that the `feed_link_availability` row in scope is of a selected link. */
export const isSelectedLink = (selection: LinkSelection, ofSubscription?: SQL): SQL =>
  sql`${availability.feedLinkId} in (
    select feed_link_id from ${subscriptions} where ${all(isSelectedSubscription(selection), ofSubscription)})`;

const isAmong = (column: Column, urls: string[]) => sql`${column} = any(${arrayOf(urls, 'text')})`;

const selectFollowed = (db: Queryable, accountId: number, condition?: SQL): Promise<Followed[]> =>
  db
    .select({ link: feedLinks, subscription: subscriptions })
    .from(subscriptions)
    .innerJoin(feedLinks, eq(feedLinks.id, subscriptions.feedLinkId))
    .where(all(eq(subscriptions.accountId, accountId), condition))
    .orderBy(subscriptions.id);

export async function findFollowedById(db: Queryable, accountId: number, feedLinkId: string): Promise<Followed> {
  const [followed] = await selectFollowed(db, accountId, eq(feedLinks.id, parseId(feedLinkId)));
  if (!followed) throw unknownId('feed_link_id', 'feed link', feedLinkId);
  return followed;
}

/**
 * The account's subscriptions whose links have these URLs, or had them before a move, by key. An address that only
 * redirected to a link counts with `orAddedBy`. It may since serve anything, so nothing read there may go to the link.
 */
export async function findFollowed(db: Queryable, accountId: number, urls: string[], { orAddedBy = false } = {}) {
  const columns = [feedLinks.url, feedLinks.firstUrl, ...(orAddedBy ? [subscriptions.addedUrl] : [])];
  const rows = await selectFollowed(db, accountId, or(...columns.map((column) => isAmong(column, urls))));
  const at = (url: string, row: Followed) => [keyOfLink({ url, fromPage: row.link.fromPage }), row] as const;
  // A current URL wins over a former one.
  return new Map<string, Followed>([
    ...(orAddedBy ? rows : []).map((row) => at(row.subscription.addedUrl, row)),
    ...rows.map((row) => at(row.link.firstUrl, row)),
    ...rows.map((row) => at(row.link.url, row)),
  ]);
}

const isSharedAt = (urls: string[]) => all(isNull(feedLinks.ownerAccountId), isAmong(feedLinks.firstUrl, urls));

/** The links that anyone may join by these URLs, by key. */
export async function findShared(db: Queryable, urls: string[]): Promise<Map<string, FeedLinkRow>> {
  const links = await db.select().from(feedLinks).where(isSharedAt(urls));
  return new Map(links.map((link) => [keyOfLink({ ...link, url: link.firstUrl }), link]));
}

/** Inserts links, due at once, unless a shared one has their address. Gives the ids by key. */
export async function insertLinks(tx: Transaction, sources: Source[], ownerAccountId: number | null, now: number) {
  if (sources.length === 0) return new Map<string, number>();
  // In one order, so that two imports of the same feeds wait for each other rather than deadlock.
  const rows = sources
    .map((source) => ({ ...sourceOf(source), firstUrl: source.url, ownerAccountId, createdAt: new Date(now) }))
    .sort((a, b) => (keyOfLink(a) < keyOfLink(b) ? -1 : 1));
  const added = await tx.execute<{ id: string; url: string; fromPage: boolean }>(sql`
    with added as (${insertRows(feedLinks, rows)} on conflict do nothing returning id, url, from_page, created_at),
    scheduled as (insert into ${availability} (feed_link_id, next_check_at) select id, created_at from added)
    select id, url, from_page as "fromPage" from added`);
  return new Map(added.map((link) => [keyOfLink(link), Number(link.id)]));
}

/** Locks the shared links at these sources' addresses, and makes those that are missing. Gives the ids by key. */
async function lockSharedLinks(tx: Transaction, sources: Source[], now: number): Promise<Map<string, number>> {
  if (sources.length === 0) return new Map();
  await insertLinks(tx, sources, null, now);
  const locked = await tx
    .select({ id: feedLinks.id, url: feedLinks.firstUrl, fromPage: feedLinks.fromPage })
    .from(feedLinks)
    .where(isSharedAt(sources.map((source) => source.url)))
    .orderBy(feedLinks.id)
    .for('no key update');
  const ids = new Map(locked.map((link) => [keyOfLink(link), link.id]));
  // A link's last subscriber may have just removed it, or made it private.
  const lost = sources.filter((source) => !ids.has(keyOfLink(source)));
  return new Map([...ids, ...(await lockSharedLinks(tx, lost, now))]);
}

/** The ids of locked links for the sources, in their order: a new one for each private source, and else the shared one. */
export async function provideLinks({ tx, accountId, now }: AccountEdit, sources: Source[]): Promise<number[]> {
  const [own, shared] = [sources.filter(isPrivate), sources.filter((source) => !isPrivate(source))];
  const ownIds = await insertLinks(tx, own, accountId, now);
  const sharedIds = await lockSharedLinks(tx, shared, now);
  return sources.map((source) => (isPrivate(source) ? ownIds : sharedIds).get(keyOfLink(source)) ?? 0);
}

/** Locks a link that the account follows. It is read again, since a poll may have moved it meanwhile. */
export async function lockFollowed({ tx, accountId }: AccountEdit, feedLinkId: string): Promise<Followed> {
  const { link } = await findFollowedById(tx, accountId, feedLinkId);
  await lockFeedLinks(tx, [link.id]);
  return findFollowedById(tx, accountId, feedLinkId);
}
