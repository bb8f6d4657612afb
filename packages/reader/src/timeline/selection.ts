import type { ViewSelection } from '@freshet/client';
import type { Route } from '../state/route.ts';

/** The items that a route stands for. */
export function selectionOf({ channel, feed, story, query, show, older }: Route): ViewSelection {
  return {
    channel,
    feedLinkIds: feed ? [feed] : [],
    storyId: story,
    query,
    read: show === 'unread' ? false : undefined,
    saved: show === 'saved' ? true : undefined,
    maxAgeMs: older ? Infinity : undefined,
    groupByStory: !feed && !story && show !== 'saved',
    // A card that has just been read, or is no longer saved, must not vanish from under the reader.
    keepChanged: true,
  };
}
