import { isDeepStrictEqual } from 'node:util';
import type { Database } from '@freshet/db';
import { loadChannelRule } from '@freshet/links';
import type { LinkShares } from './link-shares.ts';
import { type PageResult, pageQuery } from './page-query.ts';
import type { PageRequest } from './page-request.ts';

export async function loadPage(
  context: { db: Database; linkShares: LinkShares },
  page: PageRequest,
  contentWeight: number,
): Promise<PageResult> {
  const { db, linkShares } = context;
  const followsLargeShare = await linkShares.isLarge(page.accountId);
  const [result] = await db.execute<PageResult>(pageQuery(page, { followsLargeShare, contentWeight }));
  if (!result) throw new Error('the change log has no head');
  // Had the channel's rule just changed, the page would follow the old one and its cursor be past the change.
  const channel = page.channel && (await loadChannelRule(db, page.accountId, page.channel.name));
  return isDeepStrictEqual(channel, page.channel) ? result : loadPage(context, { ...page, channel }, contentWeight);
}
