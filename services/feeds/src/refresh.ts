import { durationFromMs } from '@bufbuild/protobuf/wkt';
import { MINUTE, SECOND } from '@freshet/base/clock';
import type { Caller } from '@freshet/core/access';
import type { FoundItem } from '@freshet/core/items';
import type { FetchFeedsRequest } from '@freshet/proto';
import type { App } from './app.ts';
import { explainOutage, onBehalfOf } from './collector-client.ts';

const REFRESH_UNLESS_WITHIN = 5 * MINUTE;
const REFRESH_WAIT = 10 * SECOND;

/** Collects the request's links as the caller, or else those of its items, and says what went wrong, if anything. */
export async function refresh(
  app: App,
  { feedLinkIds: namedLinkIds, channel }: FetchFeedsRequest,
  namedItems: FoundItem[],
  caller: Caller,
): Promise<string> {
  const ofItems = new Set(namedItems.filter((item) => item.isFollowed).map((item) => String(item.feedLinkId)));
  const feedLinkIds = namedLinkIds.length > 0 ? namedLinkIds : [...ofItems];
  // Saved items outlive their subscriptions, and to the collector no ids would mean every link.
  if (namedItems.length > 0 && feedLinkIds.length === 0) return '';
  // A reader may not see why a link fails.
  const detail = (text = '') => (caller.role !== 'reader' ? `: ${text}` : '');
  // Nor may a reader call CollectFeeds, so it is lent a member's role for this one call.
  const credentials = app.access.vouchFor(caller.role === 'reader' ? { ...caller, role: 'member' } : caller);
  try {
    const { total, failed, queued, results } = await app.collector.collectFeeds(
      { feedLinkIds, channel, unlessCheckedWithin: durationFromMs(REFRESH_UNLESS_WITHIN) },
      onBehalfOf({ ...caller, credentials, timeLeft: () => Math.min(REFRESH_WAIT, caller.timeLeft() / 2) }),
    );
    if (failed > 0)
      return `${failed} of ${total} feed links failed${detail(results.find((result) => result.error)?.error)}`;
    return queued > 0 ? `${queued} of ${total} feed links are still queued` : '';
  } catch (error) {
    return `the collector did not refresh the feeds${detail(explainOutage(error, caller).rawMessage)}`;
  }
}
