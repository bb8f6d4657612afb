import { LIGHT } from '@freshet/base/budget';
import { quote, refusal } from '@freshet/base/errors';
import type { Caller } from '@freshet/core/access';
import {
  type ContentFormats,
  contentWeight,
  cursorAt,
  findItems,
  formatsOf,
  loadListedItems,
  loadSelection,
  writeCursor,
} from '@freshet/core/items';
import { checkCount, durationOf, MAX_PAGE_SIZE, pageSizeOf, parseId } from '@freshet/core/requests.ts';
import type { FetchFeedsRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { refresh } from '../refresh.ts';
import type { PageRow } from '../timeline/load-page.ts';
import type { PageRequest } from '../timeline/page-shape.ts';
import { decodePageToken, writePageToken } from '../timeline/page-token.ts';

/** Some of the named items may have been pruned; all of them gone is an error. */
async function findNamedItems({ db }: App, accountId: number, itemIds: string[]) {
  if (itemIds.length === 0) return [];
  const found = await findItems(db, accountId, itemIds.map(parseId));
  if (found.length > 0) return found;
  throw refusal('NOT_FOUND', `no stored item has any of item_ids, such as ${quote(itemIds[0] ?? '')}`, {
    field: 'item_ids',
  });
}

/** Items that are asked for by id, by label or as saved are listed at any age unless the request sets a limit. */
function maxAgeOf(request: FetchFeedsRequest): number | undefined {
  const given = durationOf('max_age', request.maxAge);
  if (given !== undefined) return given || Infinity;
  return request.itemIds.length > 0 || request.saved || request.label.trim() ? Infinity : undefined;
}

/** A response stops taking items once it holds this much content, so that 200 huge ones cannot exhaust memory. */
const CONTENT_BUDGET = 8 * 2 ** 20;

/** What an item takes besides its content. */
const ITEM_BYTES = 1024;

/** The leading rows that fit in one response, always at least the first, and about what they take in it. */
function withinContentBudget(listed: PageRow[], formats: ContentFormats): { rows: PageRow[]; bytes: number } {
  let total = 0;
  const last = listed.findIndex((row) => {
    total += row.contentBytes * contentWeight(formats);
    return total >= CONTENT_BUDGET;
  });
  const rows = last < 0 ? listed : listed.slice(0, last + 1);
  return { rows, bytes: total + rows.length * ITEM_BYTES };
}

const MAX_PLAIN_PAGE = 100;

/** A plain page costs the database less than taking a turn would save. */
const isCostly = ({ limit, tsquery, channel, groupByStory, distinctUrls }: PageRequest) =>
  Boolean(limit > MAX_PLAIN_PAGE + 1 || tsquery || channel?.tsquery || groupByStory || distinctUrls);

/** Many or large items wait for room, and stop being made when their caller leaves. */
async function loadHeavyItems(
  app: App,
  { claim, signal }: Caller,
  rows: PageRow[],
  formats: ContentFormats,
  bytes: number,
) {
  await claim.hold(bytes);
  const items = await loadListedItems({ ...app, signal }, rows, formats);
  await app.budget.pace(bytes);
  signal.throwIfAborted();
  return items;
}

export async function fetchFeeds(app: App, caller: Caller, request: FetchFeedsRequest) {
  const { db, clock, settings } = app;
  const { distinctUrls, groupByStory, oldestFirst } = request;
  const size = pageSizeOf(request.pageSize, 20);
  const after = request.pageToken ? decodePageToken(request.pageToken) : undefined;
  const maxAge = maxAgeOf(request);
  checkCount('item_ids', request.itemIds, MAX_PAGE_SIZE);
  const selection = await loadSelection(db, caller, request);
  const namedItems = await findNamedItems(app, selection.accountId, request.itemIds);
  const refreshError = request.refresh ? await refresh(app, request, namedItems, caller) : '';

  const page = {
    ...selection,
    itemIds: request.itemIds.map(parseId),
    storyId: request.storyId ? parseId(request.storyId) : undefined,
    settings,
    now: after?.firstPage?.now ?? clock.now(),
    maxAge,
    distinctUrls,
    groupByStory,
    arrivedBy: after?.firstPage?.head,
    oldestFirst,
    after,
    limit: size + 1,
  };
  const formats = formatsOf(request, caller.role);
  const result = await (isCostly(page)
    ? app.inQueryTurn(caller, (own) => app.loadPage(page, own))
    : app.loadPage(page));
  const { head } = result;
  const { rows, bytes } = withinContentBudget(result.rows.slice(0, size), formats);
  const stories = new Map(rows.map((row) => [row.id, row.story]));
  const items = await (bytes > LIGHT
    ? loadHeavyItems(app, caller, rows, formats, bytes)
    : loadListedItems(app, rows, formats));
  for (const item of items) Object.assign(item, stories.get(Number(item.id)));

  const last = rows.at(-1);
  const firstPage = groupByStory || distinctUrls ? { head: page.arrivedBy ?? head, now: page.now } : undefined;
  return {
    items,
    nextPageToken: last && result.rows.length > rows.length ? writePageToken({ ...last, firstPage }) : '',
    olderItemsHidden: result.hasOlder,
    watchCursor: writeCursor(cursorAt(head)),
    refreshError,
  };
}
