import type { MessageInitShape } from '@bufbuild/protobuf';
import { type CallOptions, type Client, createClient } from '@connectrpc/connect';
import { type Clock, systemClock } from '@freshet/clock';
import {
  CollectorService,
  type FeedItem,
  type FeedLink,
  FeedsService,
  type FetchFeedsRequestSchema,
  type ListFeedLinksRequestSchema,
  type WatchFeedsRequestSchema,
  type WatchFeedsResponse,
} from '@freshet/proto';
import { createTransport, type TransportOptions } from './transport.ts';
import { type WatchOptions, watch } from './watch.ts';

/** The server's limit. */
export const LARGEST_PAGE = 200;

export interface FreshetOptions extends TransportOptions {
  /** Times the reconnections of `watch`. The system's clock by default; give another in tests. */
  clock?: Clock | undefined;
}

export interface Freshet {
  /** Timelines, articles and images: a method for each RPC. */
  readonly feeds: Client<typeof FeedsService>;
  /** Feed links and channels: a method for each RPC. */
  readonly collector: Client<typeof CollectorService>;
  /** Every item that matches, newest first. A page, of 200 by default, is fetched when the loop reaches it. */
  items(
    request?: MessageInitShape<typeof FetchFeedsRequestSchema>,
    options?: CallOptions,
  ): AsyncGenerator<FeedItem, void>;
  /** Every feed link that matches, oldest first, paged as `items` is. */
  feedLinks(
    request?: MessageInitShape<typeof ListFeedLinksRequestSchema>,
    options?: CallOptions,
  ): AsyncGenerator<FeedLink, void>;
  /**
   * Every message of `WatchFeeds`, heartbeats included. When the stream breaks, or is silent for 45 seconds, it
   * resumes from its last cursor after a wait that grows to 30 seconds. It throws only errors that cannot heal.
   */
  watch(
    request?: MessageInitShape<typeof WatchFeedsRequestSchema>,
    options?: WatchOptions,
  ): AsyncGenerator<WatchFeedsResponse, void>;
}

/** Makes the clients of one Freshet server. Nothing is sent until the first call. */
export function createFreshet({ clock = systemClock, ...transportOptions }: FreshetOptions): Freshet {
  const transport = createTransport(transportOptions);
  const feeds = createClient(FeedsService, transport);
  const collector = createClient(CollectorService, transport);
  return {
    feeds,
    collector,
    async *items(request = {}, options = {}) {
      let next = { ...request, pageSize: request.pageSize || LARGEST_PAGE };
      do {
        const page = await feeds.fetchFeeds(next, options);
        yield* page.items;
        next = { ...next, pageToken: page.nextPageToken, refresh: false };
      } while (next.pageToken);
    },
    async *feedLinks(request = {}, options = {}) {
      let next = { ...request, pageSize: request.pageSize || LARGEST_PAGE };
      do {
        const page = await collector.listFeedLinks(next, options);
        yield* page.feedLinks;
        next = { ...next, pageToken: page.nextPageToken };
      } while (next.pageToken);
    },
    watch: (request = {}, options = {}) => watch(feeds, clock, request, options),
  };
}
