import { invalid } from '@freshet/base/errors';
import type { Caller } from '@freshet/core/access';
import { MAX_PAGE_SIZE, pageSizeOf } from '@freshet/core/requests.ts';
import type { ListChannelsRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { channelNamesAfter, loadChannels } from '../subscriptions/list-channels.ts';

const tokenAfter = (name: string) => Buffer.from(`channels,${name}`).toString('base64url');

function nameIn(token: string): string {
  const name = Buffer.from(token, 'base64url').toString().slice('channels,'.length);
  if (tokenAfter(name) !== token || name.includes('\0'))
    throw invalid('page_token', 'is not one that this RPC gave out');
  return name;
}

export async function listChannels(app: App, { accountId }: Caller, request: ListChannelsRequest) {
  const size = pageSizeOf(request.pageSize, MAX_PAGE_SIZE);
  const names = await channelNamesAfter(app, accountId, request.pageToken && nameIn(request.pageToken), size + 1);
  const channels = await loadChannels(app, accountId, names.slice(0, size));
  const last = channels.at(-1);
  return { channels, nextPageToken: last && names.length > size ? tokenAfter(last.name) : '' };
}
