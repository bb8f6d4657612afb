import type { FeedLinkRow, SubscriptionRow } from '@freshet/db';
import { type Limits, limitsOf } from './limits.ts';

export type CollectionOverrides = Pick<FeedLinkRow, keyof Limits | 'paused' | 'pollInterval' | 'fullText'>;

/** What one subscription asks of its link. */
export type Wish = CollectionOverrides & Pick<SubscriptionRow, 'archive'>;

/** How a link is collected and kept, so that none of its subscriptions gets less than it asks for. */
export function mostGenerous(wishes: Wish[], settings: Limits & { pollInterval: number }): CollectionOverrides {
  /** A link goes on following the server's setting unless someone asks for more than that. */
  function widest(name: keyof Limits): number | null {
    const own = wishes.filter((wish) => wish[name] !== null || wish.archive);
    const limit = Math.max(...own.map((wish) => limitsOf(wish, settings)[name]));
    if (own.length === 0 || (own.length < wishes.length && limit < settings[name])) return null;
    return limit === Infinity ? 0 : limit;
  }

  const polling = wishes.filter((wish) => !wish.paused);
  const shortest = Math.min(...polling.map((wish) => wish.pollInterval ?? settings.pollInterval));
  return {
    paused: polling.length === 0 || null,
    pollInterval: polling.some((wish) => wish.pollInterval === shortest) ? shortest : null,
    itemCutoff: widest('itemCutoff'),
    itemMaxCount: widest('itemMaxCount'),
    displayMaxAge: widest('displayMaxAge'),
    retention: widest('retention'),
    fullText: wishes.some((wish) => wish.fullText) || null,
  };
}
