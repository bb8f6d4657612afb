import { feedLinkChannels } from '@freshet/db';
import type { RenameChannelRequest } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import type { Context } from '../context.ts';
import { joinChannels, readChannel, unknownChannel } from '../links/channels.ts';

export function renameChannel({ db }: Context, request: RenameChannelRequest) {
  const oldName = readChannel('channel', request.channel);
  const channels = [readChannel('new_name', request.newName)];
  return db.transaction(async (tx) => {
    const members = await tx.delete(feedLinkChannels).where(eq(feedLinkChannels.channel, oldName)).returning();
    if (members.length === 0) throw unknownChannel(oldName);
    await joinChannels(
      tx,
      members.map((member) => ({ id: member.feedLinkId, channels })),
    );
    return { feedLinkCount: members.length };
  });
}
