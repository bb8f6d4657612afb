import type { Message } from '@bufbuild/protobuf';
import { Budget } from '@freshet/base/budget';
import type { FeedItem, WatchFeedsResponse } from '@freshet/proto';
import { loadChannelRule } from '../../links/index.ts';
import { type ItemsContext, loadFeedItems } from '../feed-item.ts';
import type { Cursor } from './cursor.ts';
import { type Entry, type LinkEntry, loadEntries, loadLinkItems, MAX_ITEMS, type Watch } from './entries.ts';
import { checkNoGap } from './gaps.ts';

/** The fields of a WatchFeedsResponse, apart from its cursor. */
export type Changes = Omit<WatchFeedsResponse, 'cursor' | keyof Message>;

interface ReadRequest extends Watch {
  cursor: Cursor;
  /** Read before the call, and no older than the cursor. */
  head: number;
  /** A batch takes no more items once it holds about this many bytes. */
  maxSize: number;
}

interface ChangeBatch {
  changes: Changes;
  /** The place after them. */
  cursor: Cursor;
  /** About how many bytes they take. */
  size: number;
}

const ID_SIZE = 16;

export const isEmpty = (changes: Changes): boolean => Object.values(changes).every((list) => list.length === 0);

/** The ids that one message will carry. */
class Batch {
  /** Whether each item is new. It is sent as it is now, which covers any later update in the batch. */
  readonly items = new Map<number, boolean>();
  /** Whether each only reached its retention. */
  readonly removedItems = new Map<number, boolean>();
  readonly removedLinks = new Set<number>();
  readonly markedLinks = new Set<number>();
  #itemsSize = 0;

  constructor(private readonly maxSize: number) {}

  get size(): number {
    return this.#itemsSize + ID_SIZE * (2 * this.removedItems.size + this.removedLinks.size + this.markedLinks.size);
  }

  get isFull(): boolean {
    return this.items.size >= MAX_ITEMS || this.size >= this.maxSize;
  }

  addItem({ id, size }: { id: number; size: number }, isNew: boolean): void {
    if (!this.items.has(id)) this.#itemsSize += size;
    this.items.set(id, isNew || (this.items.get(id) ?? false));
  }

  /** A retraction stands, whatever the batch goes on to say of the item. */
  removeItem(id: number, isExpiry: boolean): void {
    this.removedItems.set(id, isExpiry && (this.removedItems.get(id) ?? true));
  }
}

const isAboutLink = (entry: Entry): entry is LinkEntry =>
  !['new', 'updated', 'removed', 'expired'].includes(entry.kind);

/** Fills the batch from the log, and gives how far that got. */
async function fillBatch({ db }: ItemsContext, request: ReadRequest, batch: Batch) {
  const { cursor, head } = request;
  const { entries, end } = await loadEntries(db, request, cursor, head);
  for (const entry of entries) {
    if (batch.isFull) return { position: entry.position - 1 };
    if (!isAboutLink(entry)) {
      if (entry.kind === 'new' || entry.kind === 'updated') batch.addItem(entry, entry.kind === 'new');
      else batch.removeItem(entry.id, entry.kind === 'expired');
      continue;
    }
    let within = entry.position === cursor.position + 1 ? cursor.within : undefined;
    if (!within && entry.kind === 'reset') batch.removedLinks.add(entry.id);
    if (!within && entry.kind === 'marked_read') batch.markedLinks.add(entry.id);
    for (const item of entry.hasItems ? await loadLinkItems(db, request, entry, within) : []) {
      batch.addItem(item, entry.kind === 'subscribed' || entry.kind === 'admitted');
      within = { time: item.time, id: item.id };
      if (batch.isFull) return { position: entry.position - 1, within };
    }
  }
  return { position: end };
}

/** The next batch after the cursor. It serves streams and webhooks alike. */
async function readChanges(context: ItemsContext, request: ReadRequest): Promise<ChangeBatch> {
  const { db } = context;
  const { accountId, channel } = request.selection;
  const { cursor, head, formats } = request;
  const selection = { ...request.selection, channel: channel && (await loadChannelRule(db, accountId, channel.name)) };
  const batch = new Batch(request.maxSize);
  const reached = await fillBatch(context, { ...request, selection }, batch);
  const loaded = await loadFeedItems(context, accountId, [...batch.items.keys()], formats);

  // Checked after reading, so that no pruning can slip in between.
  await checkNoGap(db, selection, cursor);
  const isNew = (item: FeedItem) => request.alert || batch.items.get(Number(item.id));
  const changes = {
    items: loaded.filter(isNew),
    updatedItems: loaded.filter((item) => !isNew(item)),
    removedItemIds: [...batch.removedItems.keys()].map(String),
    expiredItemIds: [...batch.removedItems].flatMap(([id, isExpiry]) => (isExpiry ? String(id) : [])),
    removedFeedLinkIds: [...batch.removedLinks].map(String),
    markedReadFeedLinkIds: [...batch.markedLinks].map(String),
  };
  return { changes, cursor: { ...reached, origin: cursor.origin, asOf: head }, size: batch.size };
}

/** Reads the change log for many watchers, a few reads at a time, with accounts taking turns. */
export class ChangeReader {
  readonly #inFlight = new Map<string, Promise<ChangeBatch>>();
  readonly #turns: Budget;

  constructor(private readonly context: ItemsContext & { settings: { databasePoolSize: number } }) {
    this.#turns = new Budget(context.clock, { size: Math.ceil(context.settings.databasePoolSize / 3) });
  }

  /** Watchers with the same selection that stand at the same place share one read. */
  read(request: ReadRequest): Promise<ChangeBatch> {
    const { position, origin } = request.cursor;
    const shared = { ...request, cursor: { ...request.cursor, origin: Math.max(origin, position) } };
    const key = JSON.stringify(shared);
    const inTurn = () =>
      this.#turns.inTurn({ owner: request.selection.accountId }, () => readChanges(this.context, shared));
    const reading = this.#inFlight.get(key) ?? inTurn().finally(() => this.#inFlight.delete(key));
    this.#inFlight.set(key, reading);
    return reading;
  }
}
