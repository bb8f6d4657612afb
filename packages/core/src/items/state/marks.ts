import { DAY } from '@freshet/base/clock';
import { groupBy } from '@freshet/base/collections';
import { OWN_LINK_URL } from '@freshet/base/contract';
import { urlKeyOf } from '@freshet/content/keys.ts';
import {
  all,
  arrayOf,
  feedLinks,
  insertRows,
  isOneOf,
  itemStates,
  items,
  type Queryable,
  subscriptions,
  type Transaction,
  waitingMarks,
} from '@freshet/db';
import { desc, eq, lt, type SQL, sql } from 'drizzle-orm';
import { type AccountChange, appendAccountChanges } from '../change-log/append.ts';
import { isReachable, isRead, ofItsLink } from '../selection.ts';
import { mergeStates, UNMARKED } from './item-state.ts';
import { lockStates, writeStates } from './update-items.ts';

// A mark is what an imported file, or a link that was left, says of one entry. It goes to the account's items with the
// entry's URL or guid, at once or when a feed brings one.

type WaitingMark = typeof waitingMarks.$inferSelect;
/** What finds a mark's items. */
export type MarkKeys = Omit<WaitingMark, 'accountId' | 'standInId' | 'importedAt'>;

const WAIT = 30 * DAY;
/** For each account. The admin's imports may pass it, and so may the last marks that are carried. */
export const MAX_WAITING_MARKS = 1_000_000;
/** Few feeds list more entries than this. */
const MAX_CARRIED_MARKS = 10_000;

/** The account's items that have one of the marks' URLs or guids, each with what is known of its link. */
async function loadCandidates(tx: Transaction, accountId: number, marks: MarkKeys[], linkIds?: number[]) {
  const keys = (name: 'urlKey' | 'guidKey') =>
    sql`(select unnest(${arrayOf([...new Set(marks.map((mark) => mark[name]))].filter(Boolean), 'bigint')}))`;
  const links = await tx
    .select({ id: feedLinks.id, url: feedLinks.url, firstUrl: feedLinks.firstUrl, addedUrl: subscriptions.addedUrl })
    .from(feedLinks)
    .leftJoin(subscriptions, all(eq(subscriptions.accountId, accountId), eq(subscriptions.feedLinkId, feedLinks.id)))
    .where(
      linkIds
        ? isOneOf(feedLinks.id, linkIds)
        : sql`${feedLinks.id} in (select feed_link_id from ${subscriptions} where account_id = ${accountId}
            union select feed_link_id from ${itemStates} where account_id = ${accountId})`,
    );
  const linksById = new Map(
    links.map(({ id, url, firstUrl, addedUrl }) => [
      id,
      { isOwn: url === OWN_LINK_URL, feedKeys: [url, firstUrl, addedUrl ?? url].map(urlKeyOf) },
    ]),
  );
  const ofLinks = sql`select id from ${items} where ${isOneOf(items.feedLinkId, [...linksById.keys()])}`;
  const { id, feedLinkId, urlKey, guidKey, titleKey } = items;
  const rows = await tx
    .select({ id, feedLinkId, urlKey, guidKey, titleKey })
    .from(items)
    .leftJoin(subscriptions, ofItsLink(accountId))
    .where(
      sql`${items.id} in (${ofLinks} and url_key in ${keys('urlKey')} union ${ofLinks} and guid_key in ${keys('guidKey')}
        union ${ofLinks} and url_key = 0 and guid_key = 0) and ${isReachable(accountId)}`,
    );
  return rows.flatMap((row) => {
    const link = linksById.get(row.feedLinkId);
    return link ? { link, ...row } : [];
  });
}

/** Gives a function that finds the ids of a mark's items: those of feeds, and one in the account's own link. */
export async function loadMatcher(tx: Transaction, accountId: number, marks: MarkKeys[], linkIds?: number[]) {
  const candidates = await loadCandidates(tx, accountId, marks, linkIds);
  const withGuid = groupBy(candidates, (item) => item.guidKey);
  const withPage = groupBy(candidates, (item) => `${item.urlKey} ${item.titleKey}`);
  const inLinkWithUrl = groupBy(candidates, (item) => `${item.feedLinkId} ${item.urlKey}`);
  const aloneWithUrl = groupBy(
    candidates.filter((item) => inLinkWithUrl(`${item.feedLinkId} ${item.urlKey}`).length === 1),
    (item) => item.urlKey,
  );

  return (mark: MarkKeys) => {
    const isInFeed = ({ link }: (typeof candidates)[number]) => link.feedKeys.includes(mark.feedKey);
    // Publishers reuse URLs and short guids. Where the other one and the title both differ, it is another entry.
    const isAnother = (item: (typeof candidates)[number], other: 'urlKey' | 'guidKey') =>
      Boolean(mark[other] && item[other]) && mark[other] !== item[other] && mark.titleKey !== item.titleKey;
    // The own link holds entries of many feeds, so a guid alone tells nothing there.
    const byGuid = (mark.guidKey ? withGuid(mark.guidKey) : []).filter((item) =>
      item.link.isOwn
        ? item.urlKey === mark.urlKey && item.titleKey === mark.titleKey
        : mark.isGuidGlobal || (isInFeed(item) && !isAnother(item, 'urlKey')),
    );
    const samePage = withPage(`${mark.urlKey} ${mark.titleKey}`);
    // A URL that several entries have needs the title too, and then guids that differ tell them apart.
    const byUrl =
      mark.urlKey && !mark.isUrlShared
        ? [...aloneWithUrl(mark.urlKey).filter((item) => !isAnother(item, 'guidKey')), ...samePage]
        : samePage.filter((item) => (mark.urlKey ? !mark.guidKey || !item.guidKey : !mark.guidKey && !item.guidKey));
    const found = [...new Set([...byGuid, ...byUrl.filter((item) => !byGuid.some(({ link }) => link === item.link))])];
    const ofFeeds = found.filter((item) => !item.link.isOwn && (!mark.isOnlyInFeed || isInFeed(item)));
    return { itemIds: ofFeeds.map((item) => item.id), ownId: found.find((item) => item.link.isOwn)?.id };
  };
}

export const countWaitingMarks = (tx: Transaction, accountId: number) =>
  tx.$count(waitingMarks, eq(waitingMarks.accountId, accountId));

/** Keeps marks until their items come. */
export async function addWaitingMarks(tx: Transaction, marks: WaitingMark[]): Promise<void> {
  await tx.execute(sql`${insertRows(waitingMarks, marks)} on conflict on constraint waiting_marks_pk do update
    set imported_at = excluded.imported_at, stand_in_id = coalesce(excluded.stand_in_id, ${waitingMarks.standInId})`);
}

/** Has what the account has read of a link wait for the same entries, which a new link to `feedUrl` is about to bring. */
export async function carryReadMarks(tx: Transaction, accountId: number, linkId: number, feedUrl: string, now: number) {
  if ((await countWaitingMarks(tx, accountId)) >= MAX_WAITING_MARKS) return;
  const { urlKey, guidKey, titleKey } = items;
  const newest = await tx
    .select({ keys: { urlKey, guidKey, titleKey }, read: isRead(accountId) })
    .from(items)
    .innerJoin(subscriptions, ofItsLink(accountId))
    .where(eq(items.feedLinkId, linkId))
    .orderBy(desc(items.time))
    .limit(MAX_CARRIED_MARKS);
  const withUrl = groupBy(newest, ({ keys }) => keys.urlKey);
  const read = new Map(newest.filter((item) => item.read).map(({ keys }) => [Object.values(keys).join(), keys]));
  const marks = [...read.values()].map((keys) => ({
    ...keys,
    accountId,
    feedKey: urlKeyOf(feedUrl),
    isOnlyInFeed: true,
    isGuidGlobal: false,
    isUrlShared: withUrl(keys.urlKey).length > 1,
    standInId: null,
    importedAt: new Date(now),
  }));
  if (marks.length > 0) await addWaitingMarks(tx, marks);
}

export async function forgetOldMarks(db: Queryable, now: number): Promise<void> {
  await db.delete(waitingMarks).where(lt(waitingMarks.importedAt, new Date(now - WAIT)));
}

/**
 * Gives some items of locked links the marks that wait for them. A stand-in hands over its state, and so leaves the
 * account. Gives the changes to log.
 */
export async function applyWaitingMarks(
  tx: Transaction,
  accountId: number,
  linkIds: number[],
  now: number,
  which?: SQL,
) {
  const ofItems = (key: SQL) =>
    all(
      eq(waitingMarks.accountId, accountId),
      sql`${key} in (
      select ${key} from ${items} where ${all(isOneOf(items.feedLinkId, linkIds), which)} and ${key} <> 0)`,
    );
  const waiting = await tx
    .select()
    .from(waitingMarks)
    .where(ofItems(sql`url_key`))
    .union(tx.select().from(waitingMarks).where(ofItems(sql`guid_key`)));
  if (waiting.length === 0) return [];
  const match = await loadMatcher(tx, accountId, waiting, linkIds);
  const due = waiting.map((mark) => ({ mark, ids: match(mark).itemIds })).filter(({ ids }) => ids.length > 0);
  if (due.length === 0) return [];

  const concerned = due.flatMap(({ mark, ids }) => [...ids, mark.standInId ?? 0]);
  const states = new Map((await lockStates(tx, accountId, concerned)).map((item) => [item.itemId, item]));
  for (const { mark, ids } of due) {
    const standIn = states.get(mark.standInId ?? 0);
    const brought = standIn?.state ?? { ...UNMARKED, read: mark.standInId === null };
    for (const item of ids.flatMap((id) => states.get(id) ?? [])) item.after = mergeStates(item.after, brought);
    if (standIn) standIn.after = UNMARKED;
  }
  const column = (name: 'urlKey' | 'guidKey' | 'titleKey' | 'feedKey') =>
    arrayOf(
      due.map(({ mark }) => mark[name]),
      'bigint',
    );
  await tx.execute(sql`
    delete from ${waitingMarks} where account_id = ${accountId} and (url_key, guid_key, title_key, feed_key) in (
      select * from unnest(${column('urlKey')}, ${column('guidKey')}, ${column('titleKey')}, ${column('feedKey')}))`);
  return writeStates(tx, accountId, [...states.values()], now);
}

/** The same for the items that a poll or a push has just stored. It may log, so only logging may follow it. */
export async function markArrivals(tx: Transaction, added: { id: number; feedLinkId: number }[], now: number) {
  if (added.length === 0) return;
  const linkIds = [...new Set(added.map((item) => item.feedLinkId))];
  const importers = await tx
    .selectDistinct({ accountId: subscriptions.accountId })
    .from(subscriptions)
    .where(
      sql`${isOneOf(subscriptions.feedLinkId, linkIds)}
        and exists (select from ${waitingMarks} where account_id = ${subscriptions.accountId} offset 0)`,
    )
    .orderBy(subscriptions.accountId)
    .prepare('importers')
    .execute();
  const addedIds = new Set(added.map((item) => item.id));
  const changes = new Map<number, AccountChange[]>();
  for (const { accountId } of importers) {
    const applied = await applyWaitingMarks(tx, accountId, linkIds, now, isOneOf(items.id, [...addedIds]));
    // A new item is announced with its state.
    const ofOlder = applied.filter(({ itemId }) => !addedIds.has(itemId ?? 0));
    changes.set(accountId, ofOlder);
  }
  for (const [accountId, applied] of changes) await appendAccountChanges(tx, accountId, applied, now);
}
