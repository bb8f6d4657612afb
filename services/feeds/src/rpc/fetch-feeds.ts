import { durationFromMs } from '@bufbuild/protobuf/wkt';
import { Code, ConnectError, type HandlerContext } from '@connectrpc/connect';
import { callerOf, refreshHeaders } from '@freshet/access';
import { MINUTE, SECOND } from '@freshet/clock';
import { isOneOf, items } from '@freshet/db';
import { loadFeedItems, withinContentBudget } from '@freshet/items';
import type { FetchFeedsRequest } from '@freshet/proto';
import { durationOf, invalid, pageSizeOf, quote, tokenFormat } from '@freshet/requests';
import { explainOutage } from '../collector-client.ts';
import type { Context } from '../context.ts';
import { cursorAt, cursorToken } from '../timeline/cursor.ts';
import { readFilter } from '../timeline/filter.ts';
import { type PageResult, pageQuery } from '../timeline/page-query.ts';

const REFRESH_UNLESS_WITHIN = 5 * MINUTE;
const REFRESH_WAIT = 10 * SECOND;

const pageToken = tokenFormat('items', 'page_token', ['time', 'id']);

/** The start of the year 1. PostgreSQL reads no earlier time in ISO form. */
const EARLIEST_TIME = Date.parse('0001-01-01T00:00:00Z');

function readPageToken(token: string) {
  const after = pageToken.read(token);
  if (after.time < EARLIEST_TIME) throw invalid('page_token is not one that this RPC gave out');
  return after;
}

/** The links of the named items. Some of the items may have been pruned; all of them gone is an error. */
async function linksOfItems({ db }: Context, request: FetchFeedsRequest, ids: number[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const rows = await db.selectDistinct({ id: items.feedLinkId }).from(items).where(isOneOf(items.id, ids));
  if (rows.length > 0) return rows.map((row) => String(row.id));
  throw new ConnectError(
    `no stored item has any of item_ids, such as ${quote(request.itemIds[0] ?? '')}`,
    Code.NotFound,
  );
}

/** Collects the selection with the service's own token, and says what went wrong, if anything. */
async function refresh(
  context: Context,
  feedLinkIds: string[],
  channel: string,
  call: HandlerContext,
): Promise<string> {
  // A reader may not see why a link fails.
  const detail = (text = '') => (callerOf(call).role === 'admin' ? `: ${text}` : '');
  try {
    const { total, failed, queued, results } = await context.collector.collectFeeds(
      { feedLinkIds, channel, unlessCheckedWithin: durationFromMs(REFRESH_UNLESS_WITHIN) },
      {
        headers: refreshHeaders(context.settings, call),
        timeoutMs: Math.ceil(Math.min(REFRESH_WAIT, (call.timeoutMs() ?? Infinity) / 2)),
        signal: call.signal,
      },
    );
    if (failed > 0)
      return `${failed} of ${total} feed links failed${detail(results.find((result) => result.error)?.error)}`;
    return queued > 0 ? `${queued} of ${total} feed links are still queued` : '';
  } catch (error) {
    return `the collector did not refresh the feeds${detail(explainOutage(error, call).rawMessage)}`;
  }
}

export async function fetchFeeds(context: Context, request: FetchFeedsRequest, call: HandlerContext) {
  const { db, clock, settings } = context;
  const { distinctUrls, includeContent } = request;
  const size = pageSizeOf(request.pageSize, 20);
  const after = request.pageToken ? readPageToken(request.pageToken) : undefined;
  const maxAge = durationOf('max_age', request.maxAge);
  const filter = await readFilter(db, request);
  const itemLinkIds = await linksOfItems(context, request, filter.itemIds);
  const linkIds = request.feedLinkIds.length > 0 ? request.feedLinkIds : itemLinkIds;
  const refreshError = request.refresh ? await refresh(context, linkIds, request.channel, call) : '';

  const query = { ...filter, now: clock.now(), maxAge: maxAge === 0 ? Infinity : maxAge, after, limit: size + 1 };
  const [result] = await db.execute<PageResult>(pageQuery({ ...query, distinctUrls, includeContent }, settings));
  if (!result) throw new Error('the change log has no head');
  const page = withinContentBudget(result.rows.slice(0, size));
  const last = page.at(-1);
  return {
    items: await loadFeedItems(
      context,
      page.map((row) => row.id),
      includeContent,
    ),
    nextPageToken: last && result.rows.length > page.length ? pageToken.write(last) : '',
    olderItemsHidden: result.has_older,
    watchCursor: cursorToken.write(cursorAt(Number(result.head))),
    refreshError,
  };
}
