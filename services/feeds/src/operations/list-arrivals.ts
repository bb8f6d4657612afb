import type { Caller } from '@freshet/core/access';
import {
  allReadThrough,
  heldStates,
  isInSelection,
  isOfHeldItems,
  loadSelection,
  ofItsLink,
  type Selection,
  type SelectionRequest,
} from '@freshet/core/items';
import { selectedSubscriptions } from '@freshet/core/links';
import { tokenFormat } from '@freshet/core/requests.ts';
import { all, itemStates, items, subscriptions } from '@freshet/db';
import { gte, lte, type SQL, sql } from 'drizzle-orm';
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

/** A query for the `id` of each item that meets `condition` and may be selected. Indexes alone give most of them. */
function candidates(selection: Selection, condition?: SQL): SQL {
  const meetsAll = all(condition, selection.read === false && !isOfHeldItems(selection) && sql`id > ${allReadThrough}`);
  return isOfHeldItems(selection)
    ? sql`select id from ${items} where id in (select item_id from ${itemStates} where ${heldStates(selection)}) and ${meetsAll}`
    : sql`select of_link.id from ${selectedSubscriptions(selection)} cross join lateral (
        select id from ${items} where feed_link_id = ${subscriptions.feedLinkId} and ${meetsAll} offset 0) of_link`;
}

/** Keeps the selected candidates, as `item`. The offsets have them judged in their order, and only until a page is full. */
const selectedAmong = (selection: Selection, ids: SQL) => sql`(${ids} offset 0) candidate cross join lateral (
  select ${items.feedLinkId}, ${items.fetchedAt} from ${items} left join ${subscriptions} on ${ofItsLink(selection.accountId)}
  where ${items.id} = candidate.id and ${isInSelection(selection)} offset 0) item`;

/** One page of the selected items' ids, the last to arrive first. */
export async function listArrivals(app: App, caller: Caller, request: ArrivalsRequest) {
  const { fetchedSince, fetchedBy, oldestFirst, pageSize } = request;
  const after = request.pageToken ? pageToken.read(request.pageToken).id : undefined;
  const selection = await loadSelection(app.db, caller, request);
  const bounds = all(
    after !== undefined && (oldestFirst ? sql`id > ${after}` : sql`id < ${after}`),
    fetchedSince !== undefined && gte(items.fetchedAt, new Date(fetchedSince)),
    fetchedBy !== undefined && lte(items.fetchedAt, new Date(fetchedBy)),
  );
  const order = sql.raw(oldestFirst ? 'order by id' : 'order by id desc');
  const [row] = await app.inQueryTurn(caller, (db) =>
    db
      .select({ ids: sql<number[]>`coalesce(json_agg(id ${order}), '[]')` })
      .from(sql`(
        select id from ${selectedAmong(selection, sql`${candidates(selection, bounds)} ${order}`)}
        ${order} limit ${pageSize + 1}) page`)
      .prepare('arrivals')
      .execute(),
  );
  const found = row?.ids ?? [];
  const ids = found.slice(0, pageSize);
  const last = ids.at(-1);
  return { ids, nextPageToken: last && found.length > pageSize ? pageToken.write({ id: last }) : '' };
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
