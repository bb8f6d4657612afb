import { labelStream } from '@freshet/content/feeds/reader-export.ts';
import type { Caller } from '@freshet/core/access';
import type { SelectionRequest } from '@freshet/core/items';
import type { Label } from '@freshet/proto';
import type { App } from '../app.ts';
import { listLabels } from '../operations/item-states.ts';
import { listArrivals } from '../operations/list-arrivals.ts';
import { listChannelNames, listSubscriptions, type Subscription } from '../operations/list-subscriptions.ts';
import { flagsOf, parseStream, unknownStream } from './names.ts';

// What a stream's name stands for in an account.

export const EVERYTHING: SelectionRequest = { feedLinkIds: [], channel: '', query: '' };

export const findFeed = (subscriptions: Subscription[], name: string) =>
  subscriptions.find(({ id, url, addedUrl }) => [id, url, addedUrl].includes(name));

export const isFolder = async (app: App, caller: Caller, name: string) =>
  (await listChannelNames(app, caller)).some((channel) => channel.name === name);

/** Folders and labels share their names, and the folder comes first. */
export async function loadTag(app: App, caller: Caller, name: string): Promise<SelectionRequest> {
  if (await isFolder(app, caller, name)) return { ...EVERYTHING, channel: name };
  const labelled = { ...EVERYTHING, label: name };
  const isLabel = name && (await listArrivals(app, caller, { ...labelled, pageSize: 1 })).ids.length > 0;
  if (!isLabel) throw unknownStream('s', labelStream(name));
  return labelled;
}

export async function loadStream(app: App, caller: Caller, text: string): Promise<SelectionRequest> {
  const { kind, name } = parseStream('s', text);
  if (kind === 'state') return { ...EVERYTHING, ...flagsOf('s', name, true) };
  if (kind === 'label') return loadTag(app, caller, name);
  // The operation checks an id by itself.
  const id = /^\d+$/.test(name) ? name : findFeed(await listSubscriptions(app, caller), name)?.id;
  // An address may hold a password, so it is not repeated.
  if (!id) throw unknownStream('s', 'feed/…');
  return { ...EVERYTHING, feedLinkIds: [id] };
}

async function loadLabels(app: App, caller: Caller, pageToken = ''): Promise<Pick<Label, 'name' | 'unreadCount'>[]> {
  const { labels, nextPageToken } = await listLabels(app, caller, { pageSize: 0, pageToken });
  return nextPageToken ? [...labels, ...(await loadLabels(app, caller, nextPageToken))] : labels;
}

/** All folders, and the labels whose names no folder has. */
export async function loadTags(app: App, caller: Caller) {
  const [folders, labels] = await Promise.all([listChannelNames(app, caller), loadLabels(app, caller)]);
  const taken = new Set(folders.map((folder) => folder.name));
  return { folders, labels: labels.filter((label) => !taken.has(label.name)) };
}
