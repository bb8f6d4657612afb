import { timestampMs } from '@bufbuild/protobuf/wkt';
import { sumOf } from '@freshet/base/collections';
import { labelStream, longItemId } from '@freshet/content/feeds/reader-export.ts';
import { escapeHtml } from '@freshet/content/html';
import type { Caller } from '@freshet/core/access';
import { getCaller } from '@freshet/core/accounts';
import type { SelectionRequest } from '@freshet/core/items';
import type { FeedItem } from '@freshet/proto';
import type { App } from '../app.ts';
import { countArrivals, listArrivals, MAX_ARRIVALS } from '../operations/list-arrivals.ts';
import { listSubscriptions, type Subscription } from '../operations/list-subscriptions.ts';
import { streamItems } from '../operations/stream-items.ts';
import {
  type Flags,
  feedStream,
  flagsOf,
  parseItemIds,
  parseName,
  parseTime,
  READ,
  READING_LIST,
  STARRED,
  valuesOf,
  withoutMarkup,
} from './names.ts';
import { EVERYTHING, loadStream, loadTags } from './streams.ts';

export async function userInfo(app: App, caller: Caller) {
  const { account } = await getCaller(app, caller);
  const userId = String(caller.accountId);
  return { userId, userName: account, userProfileId: userId, userEmail: account };
}

export async function tagList(app: App, caller: Caller) {
  const { folders, labels } = await loadTags(app, caller);
  const typed = (type: string) => (tag: { name: string }) => ({ id: labelStream(tag.name), type });
  return { tags: [{ id: STARRED }, ...folders.map(typed('folder')), ...labels.map(typed('tag'))] };
}

export async function subscriptionList(app: App, caller: Caller) {
  const subscriptions = (await listSubscriptions(app, caller)).map((link) => ({
    id: feedStream(link.id),
    title: withoutMarkup(link.title),
    // Apps tell feeds apart by it, so one that is kept from the caller needs something in its place.
    url: link.url || `${app.publicUrl()}/reader/api/0/stream/contents/${feedStream(link.id)}`,
    htmlUrl: link.siteUrl,
    iconUrl: link.iconProxyUrl,
    categories: link.channels.map((label) => ({ id: labelStream(label), label })),
  }));
  return { subscriptions };
}

const unreadCountOf = (id: string, links: { count: number; lastArrivedAt: number }[]) => ({
  id,
  count: sumOf(links, (link) => link.count),
  newestItemTimestampUsec: String(links.reduce((last, link) => Math.max(last, link.lastArrivedAt), 0) * 1000),
});

export async function unreadCount(app: App, caller: Caller) {
  const countUnread = (request: Partial<SelectionRequest>) =>
    countArrivals(app, caller, { ...EVERYTHING, ...request, read: false });
  const [subscriptions, { folders, labels }, links] = await Promise.all([
    listSubscriptions(app, caller),
    loadTags(app, caller),
    countUnread({}),
  ]);
  const byId = new Map(links.map((link) => [link.feedLinkId, link]));
  const countsOf = (some: Subscription[]) => some.flatMap(({ id }) => byId.get(id) ?? []);

  const unreadcounts = subscriptions.map((link) => unreadCountOf(feedStream(link.id), countsOf([link])));
  for (const { name, hasRule } of folders) {
    const members = subscriptions.filter((link) => link.channels.includes(name));
    unreadcounts.push(
      unreadCountOf(labelStream(name), hasRule ? await countUnread({ channel: name }) : countsOf(members)),
    );
  }
  for (const { name, unreadCount } of labels) {
    unreadcounts.push(unreadCountOf(labelStream(name), unreadCount > 0 ? await countUnread({ label: name }) : []));
  }
  const total = unreadCountOf(READING_LIST, links);
  return { max: total.count, unreadcounts: [...unreadcounts, total] };
}

const DEFAULT_PAGE_SIZE = 20;

const streamIn = (params: URLSearchParams) => params.get('s') || READING_LIST;

async function loadPage(app: App, caller: Caller, params: URLSearchParams) {
  const stream = await loadStream(app, caller, streamIn(params));
  const flagsIn = (field: string, hasIt: boolean) =>
    valuesOf(params, field).map((text) => flagsOf(field, parseName(field, 'state', text), hasIt));
  const wanted: Flags[] = [stream, ...flagsIn('it', true), ...flagsIn('xt', false)];
  const selection: SelectionRequest = Object.assign({}, ...wanted);
  const isContradictory = wanted.some(
    ({ read = selection.read, saved = selection.saved }) => read !== selection.read || saved !== selection.saved,
  );
  if (isContradictory) return { ids: [] };

  const asked = Math.floor(Number(params.get('n')));
  const { ids, nextPageToken } = await listArrivals(app, caller, {
    ...selection,
    arrivedSince: parseTime(params, 'ot'),
    arrivedBy: parseTime(params, 'nt'),
    oldestFirst: params.get('r') === 'o',
    pageSize: asked > 0 ? Math.min(asked, MAX_ARRIVALS) : DEFAULT_PAGE_SIZE,
    pageToken: params.get('c') ?? '',
  });
  return { ids, continuation: nextPageToken || undefined };
}

export async function itemIds(app: App, caller: Caller, params: URLSearchParams) {
  const { ids, continuation } = await loadPage(app, caller, params);
  return { itemRefs: ids.map((id) => ({ id: String(id) })), continuation };
}

/** A held item may have outlasted its subscription. */
function entryOf(item: FeedItem, link: Subscription | undefined) {
  const arrival = Math.max(item.fetchedAt ? timestampMs(item.fetchedAt) : 0, link?.stockedAt ?? 0);
  const labels = new Set([...(link?.channels ?? []), ...item.labels]);
  const enclosure = item.enclosures.map(({ url, mediaType, sizeBytes }) => ({
    href: url,
    type: mediaType,
    length: Number(sizeBytes) || undefined,
  }));
  return {
    id: longItemId(item.id),
    title: withoutMarkup(item.title),
    author: withoutMarkup(item.author) || undefined,
    published: Number(item.time?.seconds),
    updated: item.updatedAt && Number(item.updatedAt.seconds),
    crawlTimeMsec: String(arrival),
    timestampUsec: String(arrival * 1000),
    canonical: [{ href: item.url }],
    alternate: [{ href: item.url, type: 'text/html' }],
    summary: { content: item.contentHtml || escapeHtml(item.description) },
    categories: [
      READING_LIST,
      ...[...labels].map(labelStream),
      ...(item.read ? [READ] : []),
      ...(item.saved ? [STARRED] : []),
    ],
    origin: {
      streamId: feedStream(item.feedLinkId),
      title: withoutMarkup(item.feedTitle),
      htmlUrl: link?.siteUrl ?? '',
    },
    enclosure: enclosure.length > 0 ? enclosure : undefined,
  };
}

/** The JSON of a list of items, in parts. Nothing is given before the first batch, so that an error can still be sent. */
async function* writeContents(app: App, caller: Caller, ids: number[], head: { id: string; continuation?: string }) {
  const start = `${JSON.stringify({ ...head, updated: Math.floor(app.clock.now() / 1000) }).slice(0, -1)},"items":[`;
  const batches = streamItems(app, caller, ids);
  let [subscriptions, batch] = await Promise.all([listSubscriptions(app, caller, ids), batches.next()]);
  const links = new Map(subscriptions.map((link) => [link.id, link]));
  let hasBegun = false;
  for (; !batch.done; batch = await batches.next()) {
    if (batch.value.length === 0) continue;
    const entries = batch.value.map((item) => JSON.stringify(entryOf(item, links.get(item.feedLinkId))));
    yield [hasBegun ? ',' : start, ...entries.flatMap((entry) => [',', entry]).slice(1)];
    hasBegun = true;
  }
  yield [hasBegun ? '' : start, ']}'];
}

export async function streamContents(app: App, caller: Caller, params: URLSearchParams) {
  const { ids, continuation } = await loadPage(app, caller, params);
  return writeContents(app, caller, ids, { id: streamIn(params).replace(/^user\/[^/]+/, 'user/-'), continuation });
}

export const itemContents = async (app: App, caller: Caller, params: URLSearchParams) =>
  writeContents(app, caller, parseItemIds(params), { id: READING_LIST });
