import {
  type AccountChangeRow,
  accountChanges,
  alertedItems,
  all,
  asJson,
  isOneOf,
  itemArticles,
  itemChanges,
  itemRemovals,
  items,
  type Queryable,
  subscriptions,
  timeParam,
} from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import { isSelectedSubscription, ownLimit } from '../../links/index.ts';
import { type ContentFormats, contentWeight } from '../feed-item.ts';
import {
  allReadThrough,
  handedOverAt,
  isHeld,
  isRead,
  isRetained,
  isSelectedItem,
  ofItsLink,
  type Selection,
} from '../selection.ts';
import type { Cursor } from './cursor.ts';
import { concernsSubscription } from './gaps.ts';

// What the log's rows mean for one selection. They are judged by how things stand now: whatever has changed since a
// row was written has a later row of its own, so a reader that reaches the head holds exactly what is selected.

interface ItemEntry {
  position: number;
  kind: 'new' | 'updated' | 'removed' | 'expired';
  id: number;
  size: number;
}

export interface LinkEntry {
  position: number;
  kind: Exclude<AccountChangeRow['kind'], 'state'>;
  id: number;
  /** Whether it may bring items. */
  hasItems: boolean;
}

export type Entry = ItemEntry | LinkEntry;

export const MAX_ITEMS = 100;
/** Ids alone are cheap to send. */
const MAX_REMOVALS = 1000;
/** How many rows of `item_changes` one query reads, however few of them match. */
const MAX_STRETCH = 5000;

/** Ids, times, signed URLs and the names of fields. */
const ITEM_OVERHEAD = 600;

/** About how many bytes an item takes in a message. The content is measured without being read. */
const sizeOf = (formats: ContentFormats) => sql`(
  ${ITEM_OVERHEAD} + ${contentWeight(formats)} * coalesce(
    (select octet_length(content_html) from ${itemArticles} where ${subscriptions.fullText} and item_id = ${items.id}),
    octet_length(${items.contentHtml})
  ) + octet_length(concat(
    ${items.title}, ${items.description}, ${items.url}, ${items.guid}, ${items.ogImageUrl}, ${items.authors},
    ${items.categories}, ${items.enclosures})))`;

/** What a watcher wants of the log. */
export interface Watch {
  selection: Selection;
  formats: ContentFormats;
  /** An alert wants nothing but the selected items that it does not know yet. */
  alert?: { id: number; alertedThrough: number };
}

const isUnknownTo = (alert: Watch['alert']) =>
  alert &&
  sql`not exists (select from ${alertedItems} where webhook_id = ${alert.id} and item_id = ${items.id} offset 0)`;

/** An item from a feed's further pages is no news to a subscription that did not ask for them. */
const isNeighboursBackfill = sql`(is_backfill and ${ownLimit('itemCutoff')} is distinct from 0)`;
/** Nor is the article that such an item gets later. */
const cameByNeighboursBackfill = sql`exists (
  select from ${itemChanges} where item_id = ${items.id} and is_new and ${isNeighboursBackfill} offset 0)`;

function itemEntries({ selection, formats, alert }: Watch, { position, origin }: Cursor, end: SQL): SQL {
  const isSelected = isSelectedItem(selection);
  const isWanted = alert
    ? sql`not keeps_words and (${items.id} > ${alert.alertedThrough} or is_new and position > ${origin})
      and not ${cameByNeighboursBackfill} and ${isUnknownTo(alert)} and ${isSelected}`
    : sql`case when is_new or keeps_words then ${isSelected} else ${isRetained()} or ${isHeld(selection.accountId)} end`;
  return sql`
    select position, ${items.id}, ${sizeOf(formats)} as size,
      case when is_new and (position <= ${origin} or ${isRetained()} and not ${isNeighboursBackfill}) then 'new'
        when is_new or keeps_words or ${isSelected} then 'updated' else 'removed' end as kind
    from ${itemChanges} join ${items} on ${items.id} = item_id join ${subscriptions} on ${ofItsLink(selection.accountId)}
    where position > ${position} and position <= ${end} and ${isSelectedSubscription(selection)}
      and (is_new or position > ${origin}) and ${handedOverAt} < greatest(position, ${origin + 1}::bigint)
      and (not of_article or ${subscriptions.fullText}) and ${isWanted}
    order by position limit ${MAX_ITEMS}`;
}

function removalEntries(selection: Selection, after: number, end: SQL): SQL {
  return sql`
    select position, item_id as id, 0 as size, case when is_expiry then 'expired' else 'removed' end as kind
    from ${itemRemovals} join ${subscriptions} using (feed_link_id) left join ${items} on ${items.id} = item_id
    where position > ${after} and position <= ${end} and ${concernsSubscription} and ${isSelectedSubscription(selection)}
      and not ${isHeld(selection.accountId)}
    order by position limit ${MAX_REMOVALS}`;
}

/** The link's items that an entry at `position` stands for. Later arrivals have entries of their own. */
const isBroughtIn = (selection: Selection, kind: LinkEntry['kind'], position: SQL | number) =>
  all(
    isSelectedItem(selection),
    kind === 'admitted' ? sql`${handedOverAt} = ${position}` : sql`${handedOverAt} <= ${position}`,
    kind === 'marked_read' && sql`${items.id} > ${allReadThrough} and not ${isRead(selection.accountId)}`,
    sql`(select position from ${itemChanges} where item_id = ${items.id} and is_new) < ${position}`,
  );

function accountEntries({ selection, formats, alert }: Watch, after: number, end: SQL): SQL {
  const { accountId, linkIds, channel } = selection;
  const change = accountChanges;
  const isFollowed = sql`(${subscriptions.accountId} is not null and ${change.position} >= since)`;
  const isSelected = sql`(${items.id} is not null and ${isSelectedItem(selection)})`;
  // A saved item outlives its subscription. It is in no watch's selection, but a list of saved items must hear of it.
  const isLeftBehind = channel
    ? sql`false`
    : sql`(kind = 'state' and ${subscriptions.accountId} is null and not exists (
        select from ${change} later where later.account_id = ${accountId} and later.position > ${change.position}
          and later.feed_link_id = ${change.feedLinkId} and later.kind = 'reset'))`;
  const hasUnread = sql`exists (
    select from ${items} where ${ofItsLink(accountId)} and ${isBroughtIn(selection, 'marked_read', sql`${change.position}`)})`;
  return sql`
    select position, coalesce(item_id, ${change.feedLinkId}) as id, coalesce(${sizeOf(formats)}, 0) as size,
      case when kind <> 'state' then kind when ${isFollowed} and ${isSelected} then 'updated'
        when ${items.isWithdrawn} and not ${isHeld(accountId)} then 'removed' else 'expired' end as kind,
      ${isFollowed} and (kind <> 'marked_read' or ${hasUnread}) as "hasItems"
    from ${change}
      left join ${subscriptions} on ${subscriptions.feedLinkId} = ${change.feedLinkId} and ${isSelectedSubscription(selection)}
      left join ${items} on ${items.id} = item_id
    where ${all(
      sql`${change.accountId} = ${accountId} and position > ${after} and position <= ${end}`,
      linkIds.length > 0 && isOneOf(change.feedLinkId, linkIds),
      alert ? sql`kind in ('subscribed', 'admitted', 'articles')` : sql`kind <> 'articles'`,
      sql`(channel is null or channel = ${channel?.name ?? ''})`,
      sql`(kind = 'reset' or ${isFollowed} or ${isLeftBehind})`,
      sql`(kind <> 'state' or not ${isFollowed} or ${isSelected} or (${isRetained()} or ${isHeld(accountId)}) is not true)`,
    )}
    order by position limit ${MAX_ITEMS}`;
}

/** The selection's next entries in order, and the position up to which there are no others. */
export async function loadEntries(db: Queryable, watch: Watch, cursor: Cursor, head: number) {
  // Pruning empties long runs of positions, so a stretch is measured in rows.
  const stretchEnd =
    head - cursor.position <= MAX_STRETCH
      ? sql`${head}::bigint`
      : sql`least(${head}::bigint, (
          select position from ${itemChanges} where position > ${cursor.position}
          order by position offset ${MAX_STRETCH - 1} limit 1))`;
  const after = Math.max(cursor.position, cursor.origin);
  const list = (entries: SQL) => asJson(entries, sql`order by position`);
  const [row] = await db.execute<Record<'changed' | 'removed' | 'own', Entry[]> & { stretch_end: string }>(sql`
    select ${stretchEnd} as stretch_end,
      ${list(itemEntries(watch, cursor, stretchEnd))} as changed,
      ${watch.alert ? sql`'[]'::json` : list(removalEntries(watch.selection, after, stretchEnd))} as removed,
      ${list(accountEntries(watch, after, stretchEnd))} as own`);
  const { changed = [], removed = [], own = [], stretch_end = head } = row ?? {};

  // A list that is full may go on past its last entry, so the others must stop there too.
  const lastOfFull = [changed[MAX_ITEMS - 1], removed[MAX_REMOVALS - 1], own[MAX_ITEMS - 1]];
  const end = Math.min(Number(stretch_end), ...lastOfFull.map((entry) => entry?.position ?? Infinity));
  const entries = [...changed, ...removed, ...own].filter((entry) => entry.position <= end);
  return { entries: entries.sort((a, b) => a.position - b.position), end };
}

/** The next items that a link's entry stands for, oldest first. */
export async function loadLinkItems(
  db: Queryable,
  { selection, formats, alert }: Watch,
  entry: LinkEntry,
  after: Cursor['within'],
) {
  const rows = await db
    .select({ id: items.id, time: items.time, size: sizeOf(formats).mapWith(Number) })
    .from(items)
    .innerJoin(subscriptions, ofItsLink(selection.accountId))
    .where(
      all(
        sql`${items.feedLinkId} = ${entry.id}`,
        isBroughtIn(selection, entry.kind, entry.position),
        isUnknownTo(alert),
        alert &&
          entry.kind === 'articles' &&
          sql`${items.id} > ${alert.alertedThrough} and not ${cameByNeighboursBackfill}`,
        after && sql`(${items.time}, ${items.id}) > (${timeParam(after.time)}, ${after.id})`,
      ),
    )
    .orderBy(items.time, items.id)
    .limit(MAX_ITEMS);
  return rows.map((row) => ({ ...row, time: +row.time }));
}
