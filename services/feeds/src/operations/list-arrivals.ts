import type { Caller } from '@freshet/core/access';
import {
  allReadThrough,
  cursorAt,
  isAmongHeld,
  isInSelection,
  isOfHeldItems,
  isRetained,
  isUnchangedSince,
  loadSelection,
  matchesQueries,
  ofItsLink,
  type Selection,
  type SelectionRequest,
  writeCursor,
} from '@freshet/core/items';
import { selectedSubscriptions } from '@freshet/core/links';
import { tokenFormat } from '@freshet/core/requests.ts';
import { all, builtOnce, changeLogHead, epochMs, itemStates, items, subscriptions, timeParam } from '@freshet/db';
import { eq, min, type SQL, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import type { App } from '../app.ts';
import { stockedAt } from './list-subscriptions.ts';

// For apps that keep a copy of an account. They go by the order in which items were stored, which is that of their
// ids, and by all that a subscription retains, whatever its display age.

export const MAX_ARRIVALS = 50_000;

interface ArrivalsRequest extends SelectionRequest {
  arrivedSince?: number;
  arrivedBy?: number;
  oldestFirst?: boolean;
  /** From 1 to MAX_ARRIVALS. */
  pageSize: number;
  pageToken?: string;
}

const pageToken = tokenFormat('arrivals', 'continuation', ['id']);

/** Apps mark items one by one, so most of an account's may be read that way. */
const isMarkedRead = sql`exists (select from ${itemStates} state where state.account_id = ${subscriptions.accountId}
  and state.feed_link_id = ${subscriptions.feedLinkId} and state.read and state.item_id = ${items.id})`;

/** When the item in scope reached the subscription in scope. */
const arrivedAt = sql`greatest(${items.fetchedAt}, ${stockedAt})`;

/** When the link in scope last brought an item. The sum keeps the planner on the link's own index. */
const lastFetchedAt = sql`(select fetched_at from ${items} where id = (
  select max(id + 0) from ${items} where feed_link_id = ${subscriptions.feedLinkId}))`;

/** A query for the items within `bounds` that may be selected. Of most, indexes alone show that it `is_certain`. */
function candidates(selection: Selection, bounds?: SQL, ofLinks?: SQL): SQL {
  const { read, saved } = selection;
  const columns = sql`${items.id}, ${items.feedLinkId}, ${arrivedAt} as arrived_at`;
  if (isOfHeldItems(selection))
    return sql`select ${columns}, false as is_certain
      from ${items} left join ${subscriptions} on ${ofItsLink(selection.accountId)} where ${all(isAmongHeld(selection), bounds)}`;
  const isCertain = all(
    read || saved !== undefined || matchesQueries(selection) ? sql`false` : isRetained(),
    sql`${subscriptions.filterTsquery} is null`,
    read === false && sql`id > ${subscriptions.readThrough}`,
  );
  const mayBeWanted = all(bounds, read === false && sql`id > ${allReadThrough} and not ${isMarkedRead}`);
  return sql`select of_link.* from ${selectedSubscriptions(selection, ofLinks)} cross join lateral (
    select ${columns}, ${isCertain} as is_certain from ${items}
    where feed_link_id = ${subscriptions.feedLinkId} and ${mayBeWanted} offset 0) of_link`;
}

/** The end of a query for the selected candidates. The offsets have them judged in order, until a page is full. */
const selectedAmong = (
  selection: Selection,
  query: SQL,
) => sql`(${query} offset 0) candidate where is_certain or exists (
  select from ${items} left join ${subscriptions} on ${ofItsLink(selection.accountId)}
  where ${items.id} = candidate.id and ${isInSelection(selection)} offset 0)`;

/** A part of a list: the ids that come `after` one, or first, as they were at the change log's `head`. */
interface Stretch {
  after: number | undefined;
  ids: number[];
  goesOn: boolean;
  head: number;
}

/** Finding a page means sorting the whole list, and apps want every page at every sync. So many are found at once, and kept. */
const READ_AHEAD = { pages: 20, maxIds: 1_000_000 };

const stretchesOf = builtOnce(
  () =>
    new LRUCache<string, Stretch>({
      maxSize: READ_AHEAD.maxIds,
      sizeCalculation: (stretch, key) => stretch.ids.length + key.length,
    }),
);

async function loadStretch(
  app: App,
  caller: Caller,
  selection: Selection,
  request: ArrivalsRequest,
  after?: number,
): Promise<Stretch> {
  const { arrivedSince, arrivedBy, oldestFirst, pageSize } = request;
  const bounds = all(
    after !== undefined && (oldestFirst ? sql`${items.id} > ${after}` : sql`${items.id} < ${after}`),
    arrivedSince !== undefined && sql`${arrivedAt} >= ${timeParam(arrivedSince)}`,
    arrivedBy !== undefined && sql`${arrivedAt} <= ${timeParam(arrivedBy)}`,
  );
  const ofLinks =
    arrivedSince === undefined
      ? undefined
      : sql`greatest(${lastFetchedAt}, ${stockedAt}) >= ${timeParam(arrivedSince)}`;
  const order = sql.raw(oldestFirst ? 'order by id' : 'order by id desc');
  const size = Math.min(pageSize * READ_AHEAD.pages, MAX_ARRIVALS);
  const selected = selectedAmong(selection, sql`${candidates(selection, bounds, ofLinks)} ${order}`);
  const [{ ids = [], head = 0 } = {}] = await app.inQueryTurn(caller, (db) =>
    db
      .select({
        ids: sql<number[]>`to_json(array(select id from ${selected} ${order} limit ${size + 1}))`,
        head: changeLogHead.position,
      })
      .from(changeLogHead)
      .prepare('arrivals')
      .execute(),
  );
  return { after, ids: ids.slice(0, size), goesOn: ids.length > size, head };
}

/** Undefined unless the stretch holds all of the page. */
function startOfPage(stretch: Stretch, after: number | undefined, pageSize: number): number | undefined {
  const start = after === undefined ? 0 : stretch.ids.indexOf(after) + 1;
  const holdsStart = start > 0 || after === stretch.after;
  const holdsEnd = !stretch.goesOn || start + pageSize <= stretch.ids.length;
  return holdsStart && holdsEnd ? start : undefined;
}

function pageAt(stretch: Stretch, start: number, pageSize: number) {
  const ids = stretch.ids.slice(start, start + pageSize);
  const last = ids.at(-1);
  const hasMore = stretch.goesOn || last !== stretch.ids.at(-1);
  return { ids, nextPageToken: last && hasMore ? pageToken.write({ id: last }) : '' };
}

/** One page of the selected items' ids, the last to arrive first. */
export async function listArrivals(app: App, caller: Caller, request: ArrivalsRequest) {
  const after = request.pageToken ? pageToken.read(request.pageToken).id : undefined;
  const selection = await loadSelection(app.db, caller, request);
  const key = JSON.stringify([selection, request.arrivedSince, request.arrivedBy, request.oldestFirst]);
  const kept = stretchesOf(app.db).get(key);
  const start = kept && startOfPage(kept, after, request.pageSize);
  if (kept && start !== undefined && (await isUnchangedSince(app.db, caller.accountId, kept.head)))
    return pageAt(kept, start, request.pageSize);
  const loaded = await loadStretch(app, caller, selection, request, after);
  stretchesOf(app.db).set(key, loaded);
  return pageAt(loaded, 0, request.pageSize);
}

/** For each link that has selected items: how many, and when the last arrived. */
export async function countArrivals(app: App, caller: Caller, request: SelectionRequest) {
  const selection = await loadSelection(app.db, caller, request);
  return app.inQueryTurn(caller, (db) =>
    db
      .select({
        feedLinkId: sql<string>`feed_link_id::text`,
        count: sql<number>`count(*)::int`,
        lastArrivedAt: epochMs(sql`max(arrived_at)`).mapWith(Number),
      })
      .from(selectedAmong(selection, candidates(selection)))
      .groupBy(sql`feed_link_id`),
  );
}

/** A cursor from before the account's subscriptions after `time`, if any of them brought items that were already stored. */
export async function loadCursorBeforeStock({ db }: App, { accountId }: Caller, time: number) {
  const [first] = await db
    .select({ position: min(subscriptions.since) })
    .from(subscriptions)
    .where(all(eq(subscriptions.accountId, accountId), sql`${stockedAt} > ${timeParam(time)}`));
  return first?.position ? writeCursor(cursorAt(first.position - 1)) : undefined;
}
