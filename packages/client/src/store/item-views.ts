import { DAY, MINUTE, systemClock } from '@freshet/base/clock';
import { type FeedItem, isExpired } from '@freshet/proto';
import type { Freshet } from '../freshet.ts';
import { timeOf } from '../messages.ts';
import { ignoresAge, isNamedBy, type ListRules, listRules, matchesState } from './list-rules.ts';
import { type LiveList, openLiveList } from './live-list.ts';
import { Session } from './session.ts';
import { oldestFirst } from './timeline.ts';
import type {
  ForgetOptions,
  ItemStore,
  ItemStoreOptions,
  ItemViews,
  ItemViewsOptions,
  ViewSelection,
} from './types.ts';

/** Beyond this many, the views without a listener that were asked for longest ago leave memory. */
const MAX_VIEWS_IN_MEMORY = 20;
const MAX_CACHED_OF_VIEW = 500;

/** The same for selections that mean the same. */
function keyOf({ read, saved, sinceMs, untilMs, maxAgeMs, ...others }: ViewSelection): string {
  // Of the others, one that is false or empty is as good as unset.
  const given = Object.entries(others).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value));
  return JSON.stringify({ ...Object.fromEntries(given.sort()), read, saved, sinceMs, untilMs, maxAge: `${maxAgeMs}` });
}

/** Only the server can judge a query, so an item is taken for a search only from a list of the same search. */
function borrowing(
  { selection, followsDisplayAge }: ListRules,
  linksOfChannel: ItemViewsOptions['linksOfChannel'],
): ListRules['borrow'] {
  const { channel = '', query = '', feedLinkIds = [], groupByStory } = selection;
  return (lists, now) => {
    const channelLinks = linksOfChannel?.(channel) ?? [];
    const latest = new Map(lists.flatMap(({ items }) => items.map((item) => [item.id, item])));
    const inScope = lists.flatMap(({ key, items }) => {
      const source: ViewSelection & { maxAge: string } = JSON.parse(key);
      const mayBeTooOld = followsDisplayAge && (source.maxAge !== 'undefined' || ignoresAge(source));
      return items.filter(
        (item) =>
          (!query || source.query === query) &&
          (!channel || source.channel === channel || channelLinks.includes(item.feedLinkId)) &&
          (feedLinkIds.length === 0 || feedLinkIds.includes(item.feedLinkId)) &&
          !(mayBeTooOld && isExpired(timeOf(item), now)),
      );
    });
    const cards = new Map<string, FeedItem>();
    for (const item of inScope.map((found) => latest.get(found.id) ?? found).sort(oldestFirst)) {
      const card = groupByStory && item.storyId ? `story ${item.storyId}` : item.id;
      if (cards.has(card) || !matchesState(selection, item) || !isNamedBy(selection, item)) continue;
      const shown = query ? item : { ...item, snippetHtml: '' };
      cards.set(card, groupByStory ? shown : { ...shown, storySize: 0, savedStoryItemIds: [] });
    }
    return [...cards.values()];
  };
}

/** Opens the lists of an app: any selection as one live, pageable list, shown at once from IndexedDB. */
export function createItemViews(freshet: Freshet, options: ItemViewsOptions = {}): ItemViews {
  const { name = 'freshet views', clock = systemClock } = options;
  const { pageSize = 50, maxItems = 5000, refreshIntervalMs = 30 * MINUTE } = options;
  const limits = { maxItems, maxCached: MAX_CACHED_OF_VIEW, pageSize, refreshIntervalMs };
  const session = new Session(freshet, name, clock);
  const lists = new Map<string, LiveList>();

  function open(selection: ViewSelection, key: string): LiveList {
    const { maxAgeMs = Infinity } = selection;
    const rules = listRules(selection, key, { ...limits, maxAgeMs, retentionMs: maxAgeMs });
    return openLiveList(session, { ...rules, borrow: borrowing(rules, options.linksOfChannel) });
  }

  const otherTabs: BroadcastChannel & { unref?(): void } = new BroadcastChannel(`${name} sign-out`);
  async function forgetHere(options: ForgetOptions): Promise<void> {
    otherTabs.close();
    await session.end(options);
  }
  // The tab that signed out hears of a failure to delete.
  otherTabs.onmessage = ({ data }) => forgetHere(data).catch(() => undefined);
  // In Node an open channel would keep the process alive.
  otherTabs.unref?.();

  return {
    view(selection = {}) {
      const key = keyOf(selection);
      const list = lists.get(key) ?? open({ ...selection }, key);
      lists.delete(key);
      for (const [idleKey, idle] of lists)
        if (lists.size >= MAX_VIEWS_IN_MEMORY && idle.release()) lists.delete(idleKey);
      lists.set(key, list);
      return list.store;
    },
    updateItems: (itemIds, state) => session.outbox.add(itemIds, state),
    forget({ keepMarks } = {}) {
      if (!session.hasEnded) otherTabs.postMessage({ keepMarks });
      return forgetHere({ keepMarks });
    },
  };
}

/** Opens a single view that is listed and cached whole, and that keeps its items for a while after they have aged. */
export function createItemStore(freshet: Freshet, options: ItemStoreOptions = {}): ItemStore {
  const { name = 'freshet', maxItems = 1000, refreshIntervalMs = 30 * MINUTE, clock = systemClock } = options;
  const defaultAge = ignoresAge(options) ? Infinity : DAY;
  const { maxAgeMs = defaultAge, retentionMs = 7 * defaultAge } = options;
  const limits = { maxAgeMs, retentionMs, maxItems, maxCached: maxItems, pageSize: maxItems, refreshIntervalMs };
  const rules = listRules(options, '', limits);
  return openLiveList(new Session(freshet, name, clock), rules).store;
}
