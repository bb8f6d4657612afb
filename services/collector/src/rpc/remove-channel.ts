import { feedLinkChannels } from '@freshet/db';
import type { RemoveChannelRequest } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import type { Context } from '../context.ts';
import { readChannel, unknownChannel } from '../links/channels.ts';

export async function removeChannel({ db }: Context, request: RemoveChannelRequest) {
  const name = readChannel('channel', request.channel);
  const { count } = await db.delete(feedLinkChannels).where(eq(feedLinkChannels.channel, name));
  if (count === 0) throw unknownChannel(name);
  return { feedLinkCount: count };
}
