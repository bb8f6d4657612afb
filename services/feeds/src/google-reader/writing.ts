import { ConnectError } from '@connectrpc/connect';
import { MAX_UPDATED_ITEMS } from '@freshet/base/contract';
import { detailOf, invalid, quote, refusal } from '@freshet/base/errors';
import type { Caller } from '@freshet/core/access';
import type { StateChange } from '@freshet/core/items';
import { readName } from '@freshet/core/requests.ts';
import { ErrorReason } from '@freshet/proto';
import type { App } from '../app.ts';
import { askCollector } from '../collector-client.ts';
import { markRead, updateItems } from '../operations/item-states.ts';
import { listArrivals, loadCursorBeforeStock } from '../operations/list-arrivals.ts';
import { listSubscriptions, type Subscription } from '../operations/list-subscriptions.ts';
import {
  feedStream,
  flagsOf,
  parseItemIds,
  parseName,
  parseStream,
  parseTime,
  unknownStream,
  valuesOf,
  withoutMarkup,
} from './names.ts';
import { EVERYTHING, findFeed, isFolder, loadStream, loadTag, loadTags } from './streams.ts';

function required(params: URLSearchParams, field: string): [string, ...string[]] {
  const [first, ...rest] = valuesOf(params, field);
  if (!first) throw invalid(field, 'is required');
  return [first, ...rest];
}

/** Apps send these along with states that count. */
const IGNORED_STATES = ['tracking-kept-unread', 'broadcast', 'like'];

export async function editTag(app: App, caller: Caller, params: URLSearchParams) {
  const change = { addLabels: [] as string[], removeLabels: [] as string[] };
  for (const field of ['r', 'a']) {
    for (const text of valuesOf(params, field)) {
      const { kind, name } = parseStream(field, text);
      if (kind === 'feed') throw invalid(field, 'must name a state or a label');
      if (kind === 'label') change[field === 'a' ? 'addLabels' : 'removeLabels'].push(name);
      else if (!IGNORED_STATES.includes(name)) Object.assign(change, flagsOf(field, name, field === 'a'));
    }
  }
  const ids = parseItemIds(params);
  do await changeItems(app, caller, ids.splice(0, MAX_UPDATED_ITEMS), change);
  while (ids.length > 0);
}

/** An app would send a batch again for ever if one expired item failed it. */
function changeItems(app: App, caller: Caller, ids: number[], change: StateChange) {
  caller.signal.throwIfAborted();
  return updateItems(app, caller, { ...change, itemIds: ids.map(String), skipsUnknown: true });
}

export async function markAllAsRead(app: App, caller: Caller, params: URLSearchParams) {
  const [stream] = required(params, 's');
  const fetchedBy = parseTime(params, 'ts');
  const watchCursor = fetchedBy ? await loadCursorBeforeStock(app, caller, fetchedBy) : undefined;
  const request = { ...(await loadStream(app, caller, stream)), fetchedBy, watchCursor };
  while ((await markRead(app, caller, request)).hasMore) caller.signal.throwIfAborted();
}

/** Takes a label from all its items, and gives them others in its place. */
async function replaceLabel(app: App, caller: Caller, label: string, addLabels: string[]) {
  let pageToken = '';
  do {
    const page = await listArrivals(app, caller, { ...EVERYTHING, label, pageSize: MAX_UPDATED_ITEMS, pageToken });
    await changeItems(app, caller, page.ids, { addLabels, removeLabels: [label] });
    pageToken = page.nextPageToken;
  } while (pageToken);
}

export async function renameTag(app: App, caller: Caller, params: URLSearchParams) {
  const newName = parseName('dest', 'label', required(params, 'dest')[0]);
  const { channel, label } = await loadTag(app, caller, parseName('s', 'label', required(params, 's')[0]));
  // A tag is hidden from apps while a folder has its name.
  const { folders, labels } = await loadTags(app, caller);
  if ((label ? folders : labels).some(({ name }) => name === newName))
    throw refusal('CONFLICT', `${quote(newName)} is the name of a ${label ? 'folder' : 'tag'}`, { field: 'dest' });
  if (label) await replaceLabel(app, caller, label, [newName]);
  else await askCollector(caller, app.collector.renameChannel, { channel, newName });
}

/** An unknown name is no error: NetNewsWire empties a folder first, and so ends it. */
export async function disableTag(app: App, caller: Caller, params: URLSearchParams) {
  for (const stream of new Set(required(params, 's'))) {
    const name = parseName('s', 'label', stream);
    if (await isFolder(app, caller, name)) await askCollector(caller, app.collector.removeChannel, { channel: name });
    else await replaceLabel(app, caller, readName('s', name), []);
  }
}

function updateOf(link: Subscription, title: string | undefined, joining: string[], leaving: string[]) {
  // Other servers allow one folder, so some apps move a feed by naming only where to.
  const isMove = joining.length === 1 && link.channels.length === 1;
  return {
    feedLinkId: link.id,
    addChannels: joining,
    removeChannels: (isMove ? link.channels : leaving).filter((channel) => !joining.includes(channel)),
    // Apps repeat the title with any edit, which must not stop it from following the feed's.
    overrides: title === withoutMarkup(link.title) ? {} : { title },
  };
}

export async function editSubscription(app: App, caller: Caller, params: URLSearchParams) {
  const { collector } = app;
  const action = params.get('ac') ?? '';
  if (!['subscribe', 'edit', 'unsubscribe'].includes(action))
    throw invalid('ac', 'must be subscribe, edit or unsubscribe');
  const foldersIn = (field: string) => valuesOf(params, field).flatMap((text) => parseName(field, 'label', text) || []);
  const [joining, leaving, titles] = [foldersIn('a'), foldersIn('r'), params.getAll('t')];
  const subscriptions = await listSubscriptions(app, caller);

  for (const [index, stream] of required(params, 's').entries()) {
    const name = parseName('s', 'feed', stream);
    const link = findFeed(subscriptions, name);
    const title = titles[index] || undefined;
    if (link && action === 'unsubscribe') await askCollector(caller, collector.removeFeedLink, { feedLinkId: link.id });
    else if (link) await askCollector(caller, collector.updateFeedLink, updateOf(link, title, joining, leaving));
    else if (action !== 'subscribe' || /^\d+$/.test(name)) throw unknownStream('s', 'feed/…');
    else await askCollector(caller, collector.addFeedLink, { url: name, channels: joining, overrides: { title } });
  }
}

export async function quickAdd(app: App, caller: Caller, params: URLSearchParams) {
  const url = required(params, 'quickadd')[0].replace(/^feed\//, '');
  try {
    const { feedLink } = await askCollector(caller, app.collector.addFeedLink, { url });
    const { id = '', title = '' } = feedLink ?? {};
    return { numResults: 1, query: feedLink?.url, streamId: feedStream(id), streamName: withoutMarkup(title) };
  } catch (error) {
    // What went wrong with the feed is an answer here. A caller who may not add one is still refused.
    const { reason } = (error instanceof ConnectError && detailOf(error)) || {};
    if (!reason || reason === ErrorReason.ROLE || reason === ErrorReason.UNAUTHENTICATED) throw error;
    return { numResults: 0, error: ConnectError.from(error).rawMessage };
  }
}
