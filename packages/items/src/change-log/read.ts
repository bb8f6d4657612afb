import { loadChannelRule } from '@freshet/links';
import type { FeedItem } from '@freshet/proto';
import { type ContentFormats, contentWeight, type ItemsContext, loadFeedItems } from '../feed-item.ts';
import type { Selection } from '../selection.ts';
import type { Cursor } from './cursor.ts';
import { type Entry, type LinkEntry, loadEntries, loadLinkItems, MAX_ITEMS } from './entries.ts';
import { checkNoGap } from './gaps.ts';

/** The fields of a WatchFeedsResponse, apart from its cursor. */
export interface Changes {
  items: FeedItem[];
  updatedItems: FeedItem[];
  removedItemIds: string[];
  removedFeedLinkIds: string[];
  markedReadFeedLinkIds: string[];
}

export interface ReadRequest {
  selection: Selection;
  formats: ContentFormats;
  cursor: Cursor;
  /** Read before the call, and no older than the cursor. */
  head: number;
  /** A batch takes no more items once it holds this many bytes of content. */
  contentBudget: number;
}

export const isEmpty = (changes: Changes): boolean => Object.values(changes).every((list) => list.length === 0);

/** The ids that one message will carry. */
class Batch {
  /** Whether each item is new. It is sent as it is now, which covers any later update in the batch. */
  readonly items = new Map<number, boolean>();
  readonly removedItems = new Set<number>();
  readonly removedLinks = new Set<number>();
  readonly markedLinks = new Set<number>();
  #contentSize = 0;

  constructor(private readonly request: ReadRequest) {}

  get isFull(): boolean {
    return this.items.size >= MAX_ITEMS || this.#contentSize >= this.request.contentBudget;
  }

  addItem({ id, contentSize }: { id: number; contentSize: number }, isNew: boolean): void {
    if (!this.items.has(id)) this.#contentSize += contentSize * contentWeight(this.request.formats);
    this.items.set(id, isNew || (this.items.get(id) ?? false));
  }
}

const isAboutLink = (entry: Entry): entry is LinkEntry => !['new', 'updated', 'removed'].includes(entry.kind);

/** Fills the batch from the log, and gives how far that got. */
async function fillBatch({ db }: ItemsContext, request: ReadRequest, batch: Batch) {
  const { selection, cursor, head } = request;
  const { entries, end } = await loadEntries(db, selection, cursor, head);
  for (const entry of entries) {
    if (batch.isFull) return { position: entry.position - 1 };
    if (!isAboutLink(entry)) {
      if (entry.kind === 'removed') batch.removedItems.add(entry.id);
      else batch.addItem(entry, entry.kind === 'new');
      continue;
    }
    let within = entry.position === cursor.position + 1 ? cursor.within : undefined;
    if (!within && entry.kind === 'reset') batch.removedLinks.add(entry.id);
    if (!within && entry.kind === 'marked_read') batch.markedLinks.add(entry.id);
    for (const item of entry.hasItems ? await loadLinkItems(db, selection, entry, within) : []) {
      batch.addItem(item, entry.kind === 'subscribed');
      within = { time: item.time, id: item.id };
      if (batch.isFull) return { position: entry.position - 1, within };
    }
  }
  return { position: end };
}

/** The next batch after the cursor, and the cursor after that. It serves streams and webhooks alike. */
export async function readChanges(context: ItemsContext, request: ReadRequest): Promise<[Changes, Cursor]> {
  const { db } = context;
  const { accountId, channel } = request.selection;
  const { cursor, head, formats } = request;
  const selection = { ...request.selection, channel: channel && (await loadChannelRule(db, accountId, channel.name)) };
  const batch = new Batch(request);
  const reached = await fillBatch(context, { ...request, selection }, batch);
  const loaded = await loadFeedItems(context, accountId, [...batch.items.keys()], formats);

  // Checked after reading, so that no pruning can slip in between. What a replay from the start has not
  // reached yet may go: it promises what is stored, and a long one must be able to finish.
  await checkNoGap(db, selection, cursor, Math.max(cursor.position, cursor.origin));
  const isNew = (item: FeedItem) => batch.items.get(Number(item.id));
  const changes = {
    items: loaded.filter(isNew),
    updatedItems: loaded.filter((item) => !isNew(item)),
    removedItemIds: [...batch.removedItems].map(String),
    removedFeedLinkIds: [...batch.removedLinks].map(String),
    markedReadFeedLinkIds: [...batch.markedLinks].map(String),
  };
  return [changes, { ...reached, origin: cursor.origin, asOf: head }];
}
