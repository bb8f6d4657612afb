import { type FeedItem, isExpired, type WatchFeedsResponse } from '@freshet/proto';
import { timeOf } from '../messages.ts';
import { ignoresAge, isNamedBy, isOfKeptItems, type ListRules, matchesState } from './list-rules.ts';
import { keyOf, merge, type Timeline, withState } from './timeline.ts';

interface Applied {
  timeline: Timeline;
  /** True when the message changes the list in a way that only the server can work out. */
  needsListing: boolean;
}

/**
 * What a list holds after a message of its stream. `end` is the last item listed while there are more pages: items
 * beyond it are left to those pages.
 */
export function applyMessage(
  held: Timeline,
  message: WatchFeedsResponse,
  { rules, end, now }: { rules: ListRules; end: FeedItem | undefined; now: number },
): Applied {
  const { selection, order } = rules;
  const isGrouped = Boolean(selection.groupByStory || selection.distinctUrls);
  const [removedItems, removedLinks] = [new Set(message.removedItemIds), new Set(message.removedFeedLinkIds)];
  const readLinks = new Set(message.markedReadFeedLinkIds);
  const isRemoved = (item: FeedItem) => removedItems.has(item.id) || removedLinks.has(item.feedLinkId);

  // A saved item outlives its subscription, so a removal may not be meant for a list of saved or named items.
  const remaining = ignoresAge(selection) ? held : held.filter((item) => !isRemoved(item));
  const marked = remaining.map((item) => (readLinks.has(item.feedLinkId) ? withState(item, { read: true }) : item));
  let needsListing =
    (ignoresAge(selection) && held.some(isRemoved)) ||
    // The server tells in this way of a change to a kept item that has no subscription.
    (isOfKeptItems(selection) && message.expiredItemIds.length > 0) ||
    (isGrouped && removedItems.size + removedLinks.size > 0) ||
    (readLinks.size > 0 && (selection.read === true || (isGrouped && selection.read === false)));

  const heldByKey = new Map(marked.map((item) => [keyOf(item), item]));
  const incoming: FeedItem[] = [];
  for (const item of [...message.items, ...message.updatedItems]) {
    const before = heldByKey.get(keyOf(item));
    if (before) {
      const { storySize, savedStoryItemIds, snippetHtml } = before;
      incoming.push({ ...item, storySize, savedStoryItemIds, snippetHtml });
      needsListing ||= isGrouped && (item.storyId !== before.storyId || !matchesState(selection, item));
    } else if (isGrouped) {
      // It may start a group, or change the size of one.
      needsListing = true;
    } else if (matchesState(selection, item) && isNamedBy(selection, item) && !(end && order(item, end) > 0)) {
      // The stream gives no ranks and no snippets.
      const isIncomplete = selection.byRelevance || selection.includeSnippet;
      if (isIncomplete || (rules.followsDisplayAge && isExpired(timeOf(item), now))) needsListing = true;
      else incoming.push(item);
    }
  }
  return { timeline: merge(marked, incoming, order, now), needsListing };
}
