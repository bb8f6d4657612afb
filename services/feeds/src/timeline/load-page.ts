import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '@freshet/base/clock';
import { loadChannelRule } from '@freshet/core/links';
import type { Database } from '@freshet/db';
import { createLinkShares } from './link-shares.ts';
import { pageQuery } from './page-query.ts';
import type { PageRequest } from './page-request.ts';

type PageResult = Awaited<ReturnType<typeof pageQuery>>[number];

export type PageLoader = ReturnType<typeof createPageLoader>;

/** Each prepared statement takes memory in every connection, and callers can ask for thousands of shapes. */
const MAX_PREPARED_SHAPES = 64;

/** Two requests of one shape differ only in their statement's parameters. */
const shapeOf = (page: PageRequest, contentWeight: number) =>
  JSON.stringify([
    [page.limit, page.read, page.saved, page.oldestFirst, page.distinctUrls, page.groupByStory, page.channel?.allLinks],
    [
      page.linkIds.length,
      page.itemIds.length,
      page.storyId !== undefined,
      page.arrivedBy !== undefined,
      page.after,
      page.tsquery,
      page.tsquery === '',
      page.channel?.tsquery,
    ].map(Boolean),
    [page.maxAge === undefined, page.maxAge === Infinity, page.followsLargeShare, contentWeight],
  ]);

export function createPageLoader(context: { db: Database; clock: Clock }) {
  const { db } = context;
  const linkShares = createLinkShares(context);
  const preparedShapes = new Set<string>();

  /** Planning a page takes longer than reading it, so a plan is kept. */
  function isWorthPreparing(shape: string): boolean {
    if (preparedShapes.size < MAX_PREPARED_SHAPES) preparedShapes.add(shape);
    return preparedShapes.has(shape);
  }

  return async function loadPage(
    request: Omit<PageRequest, 'followsLargeShare'>,
    contentWeight: number,
  ): Promise<PageResult> {
    const page = { ...request, followsLargeShare: await linkShares.isLarge(request.accountId) };
    const query = pageQuery(db, page, contentWeight);
    const [result] = await (isWorthPreparing(shapeOf(page, contentWeight)) ? query.prepare('page').execute() : query);
    if (!result) throw new Error('the change log has no head');
    // Had the channel's rule just changed, the page would follow the old one and its cursor be past the change.
    const channel = page.channel && (await loadChannelRule(db, page.accountId, page.channel.name));
    return isDeepStrictEqual(channel, page.channel) ? result : loadPage({ ...page, channel }, contentWeight);
  };
}
