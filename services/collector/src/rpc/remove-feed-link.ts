import { feedLinks } from '@freshet/db';
import { unknownFeedLink } from '@freshet/links';
import type { RemoveFeedLinkRequest } from '@freshet/proto';
import { idOf } from '@freshet/requests';
import { eq } from 'drizzle-orm';
import type { Context } from '../context.ts';

export async function removeFeedLink({ db }: Context, { feedLinkId }: RemoveFeedLinkRequest) {
  const { count } = await db.delete(feedLinks).where(eq(feedLinks.id, idOf(feedLinkId)));
  if (count === 0) throw unknownFeedLink(feedLinkId);
  return {};
}
