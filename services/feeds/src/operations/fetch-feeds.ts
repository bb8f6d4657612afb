import { durationFromMs } from '@bufbuild/protobuf/wkt';
import { LIGHT } from '@freshet/base/budget';
import { KB, MB } from '@freshet/base/bytes';
import { MINUTE, SECOND } from '@freshet/base/clock';
import { batchesOf, countToReach, sumOf } from '@freshet/base/collections';
import { MAX_PAGE_SIZE } from '@freshet/base/contract';
import { invalid, quote, refusal } from '@freshet/base/errors';
import type { Caller } from '@freshet/core/access';
import {
  type ContentFormats,
  contentWeight,
  cursorAt,
  type FoundItem,
  findItems,
  formatsOf,
  isOfHeldItems,
  loadListedItems,
  loadSelection,
  preloadItems,
  type Selection,
  type SelectionRequest,
  writeCursor,
} from '@freshet/core/items';
import { checkCount, pageSizeOf, parseId, readDuration, readTime } from '@freshet/core/requests.ts';
import { searchQuery, snippetOf } from '@freshet/core/search';
import type { FeedItem, FetchFeedsRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { explainOutage, onBehalfOf } from '../collector-client.ts';
import { MAX_TOTAL } from '../timeline/beyond-page.ts';
import type { PageRow } from '../timeline/load-page.ts';
import type { PageRequest } from '../timeline/page-shape.ts';
import { decodePageToken, writePageToken } from '../timeline/page-token.ts';
import { scoredPhrases } from '../timeline/ranking.ts';

/** Some of the named items may have been pruned; all of them gone is an error. */
async function findNamedItems({ db }: App, accountId: number, itemIds: string[]) {
  if (itemIds.length === 0) return [];
  const found = await findItems(db, accountId, itemIds.map(parseId));
  if (found.length > 0) return found;
  throw refusal('NOT_FOUND', `no stored item has any of item_ids, such as ${quote(itemIds[0] ?? '')}`, {
    field: 'item_ids',
  });
}

const REFRESH_UNLESS_WITHIN = 5 * MINUTE;
const REFRESH_WAIT = 10 * SECOND;

/** Collects the request's links as the caller, or else those of its items, and says what went wrong, if anything. */
async function refresh(
  app: App,
  { feedLinkIds: namedLinkIds, channel }: FetchFeedsRequest,
  namedItems: FoundItem[],
  caller: Caller,
): Promise<string> {
  const ofItems = new Set(namedItems.filter((item) => item.isFollowed).map((item) => String(item.feedLinkId)));
  const feedLinkIds = namedLinkIds.length > 0 ? namedLinkIds : [...ofItems];
  // Saved items outlive their subscriptions, and to the collector no ids would mean every link.
  if (namedItems.length > 0 && feedLinkIds.length === 0) return '';
  // A reader may not see why a link fails.
  const detail = (text = '') => (caller.role !== 'reader' ? `: ${text}` : '');
  // Nor may a reader call CollectFeeds, so it is lent a member's role for this one call.
  const credentials = app.access.vouchFor(caller.role === 'reader' ? { ...caller, role: 'member' } : caller);
  try {
    const { total, failed, queued, results } = await app.collector.collectFeeds(
      { feedLinkIds, channel, unlessCheckedWithin: durationFromMs(REFRESH_UNLESS_WITHIN) },
      onBehalfOf({ ...caller, credentials, timeLeft: () => Math.min(REFRESH_WAIT, caller.timeLeft() / 2) }),
    );
    if (failed > 0)
      return `${failed} of ${total} feed links failed${detail(results.find((result) => result.error)?.error)}`;
    return queued > 0 ? `${queued} of ${total} feed links are still queued` : '';
  } catch (error) {
    return `the collector did not refresh the feeds${detail(explainOutage(error, caller).rawMessage)}`;
  }
}

/** Items that are asked for by id, label or date, or as saved or noted, are listed at any age unless a limit is set. */
function maxAgeOf(request: FetchFeedsRequest, selection: Selection): number | undefined {
  const given = readDuration('max_age', request.maxAge);
  if (given !== undefined) return given || Infinity;
  const { itemIds, since, until } = request;
  return itemIds.length > 0 || isOfHeldItems(selection) || since || until ? Infinity : undefined;
}

function rangeOf(request: FetchFeedsRequest) {
  const [since, until] = [readTime('since', request.since), readTime('until', request.until)];
  if ((until ?? Infinity) < (since ?? -Infinity)) throw invalid('until', 'must not be before since');
  return { since, until };
}

/** The words and phrases of a query that has been checked, if the request has a use for them. */
function phrasesOf({ query, byRelevance, includeSnippet, oldestFirst }: FetchFeedsRequest) {
  if (byRelevance && !query.trim()) throw invalid('by_relevance', 'needs a query to rank by');
  if (byRelevance && oldestFirst) throw invalid('by_relevance', 'cannot be combined with oldest_first');
  return byRelevance || includeSnippet ? scoredPhrases(searchQuery(query).wanted) : [];
}

/** A response stops taking items once it holds this much content, so that 200 huge ones cannot exhaust memory. */
const CONTENT_BUDGET = 8 * MB;

/** Reading more at once would hold up other calls, and leave nothing in the cache if the caller left. */
const BATCH_CONTENT = 512 * KB;

/** What an item takes besides its content. */
const ITEM_BYTES = KB;

const contentBytesIn = (formats: ContentFormats) => (row: PageRow) => row.contentBytes * contentWeight(formats);

/** The leading rows that fit in one response, always at least the first, and about what they take in it. */
function withinContentBudget(listed: PageRow[], formats: ContentFormats): { rows: PageRow[]; bytes: number } {
  const bytesOf = contentBytesIn(formats);
  const rows = listed.slice(0, countToReach(listed, CONTENT_BUDGET, bytesOf));
  return { rows, bytes: sumOf(rows, bytesOf) + rows.length * ITEM_BYTES };
}

const MAX_PLAIN_PAGE = 100;

/** A plain page costs the database less than taking a turn would save. */
const isCostly = ({ limit, tsquery, channel, groupByStory, distinctUrls, withTotal }: PageRequest) =>
  Boolean(limit > MAX_PLAIN_PAGE + 1 || tsquery || channel?.tsquery || groupByStory || distinctUrls || withTotal);

/** Many or large items wait for room, and stop being made when their caller leaves. */
async function loadHeavyItems(
  app: App,
  { claim, signal }: Caller,
  rows: PageRow[],
  formats: ContentFormats,
  bytes: number,
) {
  await claim.hold(bytes);
  const items: FeedItem[] = [];
  for (const batch of batchesOf(rows, BATCH_CONTENT, contentBytesIn(formats))) {
    signal.throwIfAborted();
    items.push(...(await loadListedItems({ ...app, signal }, batch, formats)));
  }
  await app.pace(bytes);
  signal.throwIfAborted();
  return items;
}

export async function fetchFeeds(app: App, caller: Caller, request: FetchFeedsRequest & SelectionRequest) {
  const { db, clock, settings } = app;
  const { distinctUrls, groupByStory, oldestFirst, byRelevance, includeSnippet } = request;
  const size = pageSizeOf(request.pageSize, 20);
  const range = rangeOf(request);
  checkCount('item_ids', request.itemIds, MAX_PAGE_SIZE);
  const selection = await loadSelection(db, caller, request);
  const maxAge = maxAgeOf(request, selection);
  const phrases = phrasesOf(request);
  const after = request.pageToken
    ? decodePageToken(request.pageToken, byRelevance ? phrases.length : undefined)
    : undefined;
  const namedItems = await findNamedItems(app, selection.accountId, request.itemIds);
  const refreshError = request.refresh ? await refresh(app, request, namedItems, caller) : '';

  const page = {
    ...selection,
    ...range,
    itemIds: request.itemIds.map(parseId),
    storyId: request.storyId ? parseId(request.storyId) : undefined,
    settings,
    now: after?.firstPage?.now ?? clock.now(),
    maxAge,
    distinctUrls,
    groupByStory,
    arrivedBy: after?.firstPage?.head,
    oldestFirst,
    after: byRelevance ? undefined : after,
    limit: size + 1,
    withTotal: request.includeTotal,
  };
  const formats = formatsOf({ ...request, includeText: request.includeText || includeSnippet }, caller.role);
  const prepare = (ids: number[]) => preloadItems(app, ids.slice(0, size), formats);
  async function load(own = db) {
    // While heavy work waits for room, listing more of it must not take all the time.
    if (size > MAX_PLAIN_PAGE) await app.pace(size * ITEM_BYTES);
    return byRelevance
      ? app.loadRankedPage({ request: page, phrases, place: after }, own, prepare)
      : app.loadPage(page, own);
  }
  const result = await (byRelevance || isCostly(page) ? app.inQueryTurn(caller, load) : load());
  const { head } = result;
  const { rows, bytes } = withinContentBudget(result.rows.slice(0, size), formats);
  const stories = new Map(rows.map((row) => [row.id, row.story]));
  const items = await (bytes > LIGHT
    ? loadHeavyItems(app, caller, rows, formats, bytes)
    : loadListedItems(app, rows, formats));
  for (const item of items) {
    Object.assign(item, stories.get(Number(item.id)));
    if (includeSnippet) item.snippetHtml = snippetOf(item, phrases);
    if (!request.includeText) item.contentText = '';
  }

  const last = rows.at(-1);
  const firstPage =
    groupByStory || distinctUrls || byRelevance ? { head: page.arrivedBy ?? head, now: page.now } : undefined;
  const total = request.includeTotal ? result.total : 0;
  return {
    items,
    total: Math.min(total, MAX_TOTAL),
    totalIsCapped: total > MAX_TOTAL,
    nextPageToken: last && result.rows.length > rows.length ? writePageToken({ ...last, firstPage }) : '',
    olderItemsHidden: result.hasOlder,
    watchCursor: writeCursor(cursorAt(head)),
    refreshError,
  };
}
