import { statusOfLink } from '@freshet/base/link-status';
import {
  ErrorReason,
  type FeedLink,
  type FeedLinkAvailability,
  type FeedLinkOverrides,
  timestampDate,
} from '@freshet/client';
import { CUT_SHORT, describeCheck } from '../words/explain.ts';
import { siteOf } from '../words/format.ts';

/** A feed link as the page shows it, in plain JSON so that it can be saved for offline use. */
export type Feed = ReturnType<typeof feedOf>;

const millisecondsOf = (time: FeedLinkAvailability['retryAt']) => time && timestampDate(time).getTime();

export function feedOf(link: FeedLink, defaults: FeedLinkOverrides | undefined) {
  const { availability, overrides } = link;
  const isArchive = overrides?.archive ?? defaults?.archive ?? false;
  const nextCheckAt = availability?.onlyOnRequest ? undefined : (availability?.retryAt ?? availability?.nextCheckAt);
  return {
    id: link.id,
    /** Empty for someone who may only read. */
    url: link.url,
    title: link.title || siteOf(link.url) || 'Untitled feed',
    /** The name that the reader gave it, if any. */
    givenTitle: overrides?.title ?? '',
    iconUrl: link.iconProxyUrl,
    channels: link.channels,
    unreadCount: link.unreadCount,
    isArchive,
    hasFullText: overrides?.fullText ?? defaults?.fullText ?? false,
    isPaused: overrides?.paused ?? false,
    filter: overrides?.filter ?? '',
    charset: overrides?.charset ?? '',
    isMisencoded: availability?.reason === ErrorReason.CHARSET,
    isFromPage: link.fromPage,
    isPrivate: link.isPrivate,
    needsPassword: availability?.publisherStatus === 401,
    health: statusOfLink(link),
    failure: availability?.reason ? describeCheck(availability) : '',
    warnings: availability?.cutShort ? [CUT_SHORT] : [],
    /** Entries that an archive would have kept. */
    leftOutCount: isArchive ? 0 : (availability?.itemsOutsideWindow ?? 0),
    lastCheckedAt: millisecondsOf(availability?.lastCheckedAt),
    nextCheckAt: millisecondsOf(nextCheckAt),
  };
}

export const needsAttention = ({ health }: Feed) => ['disabled', 'failing', 'postponed'].includes(health);
