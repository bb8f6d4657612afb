import { SECOND } from '@freshet/base/clock';
import type { Caller } from '@freshet/core/access';
import {
  allReadThrough,
  heldStates,
  isInSelection,
  isOfHeldItems,
  isRetained,
  loadSelection,
  matchesQueries,
  ofItsLink,
  type Selection,
  type SelectionRequest,
} from '@freshet/core/items';
import { selectedSubscriptions } from '@freshet/core/links';
import { tokenFormat } from '@freshet/core/requests.ts';
import {
  accountChanges,
  all,
  builtOnce,
  changeLogHead,
  itemStates,
  items,
  subscriptions,
  timeParam,
} from '@freshet/db';
import { gte, lte, type Placeholder, type SQL, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import type { App } from '../app.ts';

// For apps that keep a copy of an account. They go by the order in which items were stored, which is that of their
// ids, and by all that a subscription retains, whatever its display age.

export const MAX_ARRIVALS = 50_000;

export interface ArrivalsRequest extends SelectionRequest {
  fetchedSince?: number;
  fetchedBy?: number;
  oldestFirst: boolean;
  /** From 1 to MAX_ARRIVALS. */
  pageSize: number;
  pageToken: string;
}

const pageToken = tokenFormat('arrivals', 'continuation', ['id']);

/** Apps mark items one by one, so most of an account's may be read that way. */
const isMarkedRead = sql`exists (select from ${itemStates} state where state.account_id = ${subscriptions.accountId}
  and state.feed_link_id = ${subscriptions.feedLinkId} and state.read and state.item_id = ${items.id})`;

/** When the link in scope last brought an item. The sum keeps the planner on the link's own index. */
const lastFetchedAt = sql`(select fetched_at from ${items} where id = (
  select max(id + 0) from ${items} where feed_link_id = ${subscriptions.feedLinkId}))`;

/** A query for the items within `bounds` that may be selected. Of most, indexes alone show that it `is_certain`. */
function candidates(selection: Selection, bounds?: SQL, ofLinks?: SQL): SQL {
  const { read, saved } = selection;
  const columns = sql`id, feed_link_id, fetched_at`;
  if (isOfHeldItems(selection)) {
    const isHeld = sql`id in (select item_id from ${itemStates} where ${heldStates(selection)})`;
    return sql`select ${columns}, false as is_certain from ${items} where ${all(isHeld, bounds)}`;
  }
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

/** It moves whenever the account marks, subscribes or changes what it is shown. */
const versionOf = (accountId: number | Placeholder) =>
  sql`(select coalesce(max(position), 0) from ${accountChanges} where account_id = ${accountId})`.mapWith(Number);

const selectVersion = builtOnce((db) =>
  db
    .select({ version: versionOf(sql.placeholder('accountId')) })
    .from(changeLogHead)
    .prepare('account_version'),
);

/** The ids that follow a place in a list, and whether the list `goesOn` after them. */
interface Stretch {
  ids: number[];
  goesOn: boolean;
  version: number;
  expiresAt: number;
}

/** Finding a page means sorting the whole list, and apps want every page. So many are found at once, and kept a moment. */
const READ_AHEAD = { pages: 20, maxAge: 30 * SECOND, maxIds: 1_000_000 };

const stretchesOf = builtOnce(
  () =>
    new LRUCache<string, Stretch>({
      maxSize: READ_AHEAD.maxIds,
      sizeCalculation: (stretch, key) => stretch.ids.length + key.length,
    }),
);

async function loadStretch(app: App, caller: Caller, selection: Selection, request: ArrivalsRequest): Promise<Stretch> {
  const { fetchedSince, fetchedBy, oldestFirst, pageSize } = request;
  const after = request.pageToken ? pageToken.read(request.pageToken).id : undefined;
  const bounds = all(
    after !== undefined && (oldestFirst ? sql`id > ${after}` : sql`id < ${after}`),
    fetchedSince !== undefined && gte(items.fetchedAt, new Date(fetchedSince)),
    fetchedBy !== undefined && lte(items.fetchedAt, new Date(fetchedBy)),
  );
  const ofLinks = fetchedSince === undefined ? undefined : sql`${lastFetchedAt} >= ${timeParam(fetchedSince)}`;
  const order = sql.raw(oldestFirst ? 'order by id' : 'order by id desc');
  const size = Math.min(pageSize * READ_AHEAD.pages, MAX_ARRIVALS);
  const selected = selectedAmong(selection, sql`${candidates(selection, bounds, ofLinks)} ${order}`);
  const [{ ids = [], version = 0 } = {}] = await app.inQueryTurn(caller, (db) =>
    db
      .select({
        ids: sql<number[]>`to_json(array(select id from ${selected} ${order} limit ${size + 1}))`,
        version: versionOf(selection.accountId),
      })
      .from(changeLogHead)
      .prepare('arrivals')
      .execute(),
  );
  return {
    ids: ids.slice(0, size),
    goesOn: ids.length > size,
    version,
    expiresAt: app.clock.now() + READ_AHEAD.maxAge,
  };
}

/** What an earlier page has found of this one, unless the account has changed since. */
async function takeStretch({ db, clock }: App, accountId: number, key: string, pageSize: number) {
  const kept = stretchesOf(db).get(key);
  stretchesOf(db).delete(key);
  if (!kept || kept.expiresAt < clock.now() || (kept.goesOn && kept.ids.length < pageSize)) return undefined;
  const [now] = await selectVersion(db).execute({ accountId });
  return now?.version === kept.version ? kept : undefined;
}

/** One page of the selected items' ids, the last to arrive first. */
export async function listArrivals(app: App, caller: Caller, request: ArrivalsRequest) {
  const { pageSize } = request;
  const selection = await loadSelection(app.db, caller, request);
  const keyAt = (token: string) => JSON.stringify([selection, { ...request, pageToken: token }]);
  const stretch =
    (await takeStretch(app, caller.accountId, keyAt(request.pageToken), pageSize)) ??
    (await loadStretch(app, caller, selection, request));
  const [ids, rest] = [stretch.ids.slice(0, pageSize), stretch.ids.slice(pageSize)];
  const last = ids.at(-1);
  const nextPageToken = last && (rest.length > 0 || stretch.goesOn) ? pageToken.write({ id: last }) : '';
  // Oldest first, what has arrived meanwhile belongs at the list's end, so that is never kept.
  if (rest.length > 0 && (stretch.goesOn || !request.oldestFirst))
    stretchesOf(app.db).set(keyAt(nextPageToken), { ...stretch, ids: rest });
  return { ids, nextPageToken };
}

/** For each link that has selected items: how many, and when the last was fetched. */
export async function countArrivals(app: App, caller: Caller, request: SelectionRequest) {
  const selection = await loadSelection(app.db, caller, request);
  return app.inQueryTurn(caller, (db) =>
    db
      .select({
        feedLinkId: sql<string>`feed_link_id::text`,
        count: sql<number>`count(*)::int`,
        lastFetchedAt: sql`(extract(epoch from max(fetched_at)) * 1000)::bigint`.mapWith(Number),
      })
      .from(selectedAmong(selection, candidates(selection)))
      .groupBy(sql`feed_link_id`),
  );
}
