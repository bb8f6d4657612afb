import type { Caller } from '@freshet/core/access';
import { invalid, MAX_PAGE_SIZE, pageSizeOf } from '@freshet/core/requests.ts';
import type { ListChannelsRequest } from '@freshet/proto';
import type { Context } from '../context.ts';
import { channelNamesAfter, loadChannels } from '../links/list-channels.ts';

const tokenAfter = (name: string) => Buffer.from(`channels,${name}`).toString('base64url');

function nameIn(token: string): string {
  const name = Buffer.from(token, 'base64url').toString().slice('channels,'.length);
  if (tokenAfter(name) !== token || name.includes('\0')) throw invalid('page_token is not one that this RPC gave out');
  return name;
}

export async function listChannels(context: Context, request: ListChannelsRequest, { accountId }: Caller) {
  const size = pageSizeOf(request.pageSize, MAX_PAGE_SIZE);
  const names = await channelNamesAfter(context, accountId, request.pageToken && nameIn(request.pageToken), size + 1);
  const channels = await loadChannels(context, accountId, names.slice(0, size));
  const last = channels.at(-1);
  return { channels, nextPageToken: last && names.length > size ? tokenAfter(last.name) : '' };
}
