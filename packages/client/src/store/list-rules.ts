import { durationFromMs, timestampFromMs } from '@bufbuild/protobuf/wkt';
import type { FeedItem } from '@freshet/proto';
import { timeOf } from '../messages.ts';
import { asListed, newestFirst, type Order, oldestFirst } from './timeline.ts';
import type { ItemSelection, ViewSelection } from './types.ts';

interface Limits {
  /** Items of this age leave `items` for `olderItems`. */
  maxAgeMs: number;
  /** Items of this age are dropped. */
  retentionMs: number;
  maxItems: number;
  /** How many of them are kept for the next visit. */
  maxCached: number;
  /** How many items a listing starts with. */
  pageSize: number;
  refreshIntervalMs: number;
}

/** What one list holds. */
export interface ListRules extends Limits {
  selection: ViewSelection;
  /** Names the list in storage. */
  key: string;
  order: Order;
  /** Whether items leave by their links' display ages, which only the server knows. */
  followsDisplayAge: boolean;
  /** Picks this list's items out of other cached lists. */
  borrow?(lists: { key: string; items: FeedItem[] }[], now: number): FeedItem[];
}

export function listRules(selection: ViewSelection, key: string, limits: Limits): ListRules {
  for (const [option, value] of Object.entries(limits)) {
    if (!(value >= 1)) throw new RangeError(`${option} must be 1 or more, not ${value}`);
  }
  const { maxAgeMs, retentionMs } = limits;
  if (maxAgeMs > retentionMs) {
    throw new RangeError(`maxAgeMs (${maxAgeMs}) cannot be longer than retentionMs (${retentionMs})`);
  }
  return {
    ...limits,
    selection,
    key,
    order: (selection.byRelevance && asListed) || (selection.oldestFirst ? oldestFirst : newestFirst),
    followsDisplayAge: maxAgeMs === Infinity && selection.maxAgeMs === undefined && !ignoresAge(selection),
  };
}

/** Whether the list is of items that the account keeps, which outlive their age and their subscription. */
export const isOfKeptItems = ({ saved, label, noted }: ItemSelection) => Boolean(saved || label || noted);

/** Items that are named, by id or by date, are also listed however old they are. */
export const ignoresAge = (selection: ItemSelection) =>
  isOfKeptItems(selection) || Boolean(selection.itemIds?.length) || hasDates(selection);

const hasDates = ({ sinceMs, untilMs }: ItemSelection) => (sinceMs ?? untilMs) !== undefined;

/** Whether an item of the stream is among those that the selection names, by id, story or date, if it names any. */
export const isNamedBy = (
  { itemIds = [], storyId, sinceMs = -Infinity, untilMs = Infinity }: ItemSelection,
  item: FeedItem,
) =>
  (itemIds.length === 0 || itemIds.includes(item.id)) &&
  (!storyId || item.storyId === storyId) &&
  timeOf(item) >= sinceMs &&
  timeOf(item) < untilMs;

export const matchesState = ({ read, saved, label, noted }: ItemSelection, item: FeedItem) =>
  (!noted || item.note !== '') &&
  item.read === (read ?? item.read) &&
  item.saved === (saved ?? item.saved) &&
  (!label?.trim() || item.labels.includes(label.trim()));

/** The part of a selection that streams and `MarkRead` take. */
export const scopeOf = ({ channel, feedLinkIds, query }: ItemSelection) => ({ channel, feedLinkIds, query });

/** A selection as a `FetchFeeds` request. */
export function requestOf({ maxAgeMs, sinceMs, untilMs, ...namedAsFields }: ViewSelection) {
  const maxAge = maxAgeMs === undefined ? undefined : durationFromMs(Number.isFinite(maxAgeMs) ? maxAgeMs : 0);
  const [since, until] = [sinceMs, untilMs].map((ms) => (ms === undefined ? ms : timestampFromMs(ms)));
  return { ...namedAsFields, maxAge, since, until };
}
