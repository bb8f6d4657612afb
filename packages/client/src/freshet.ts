import type { MessageInitShape } from '@bufbuild/protobuf';
import { type CallOptions, type Client, createClient } from '@connectrpc/connect';
import { type Clock, systemClock } from '@freshet/base/clock';
import {
  AccountsService,
  type Channel,
  CollectorService,
  type FeedItem,
  type FeedLink,
  FeedsService,
  type FetchFeedsRequestSchema,
  type Label,
  type ListFeedLinksRequestSchema,
  type WatchFeedsResponse,
  WebhooksService,
} from '@freshet/proto';
import { type CredentialOptions, Credentials } from './credentials.ts';
import { pagesOf } from './messages.ts';
import { createTransport, type TransportOptions } from './transport.ts';
import { type WatchOptions, type WatchRequest, watch } from './watch.ts';

type ItemsRequest = MessageInitShape<typeof FetchFeedsRequestSchema>;
type FeedLinksRequest = MessageInitShape<typeof ListFeedLinksRequestSchema>;

export interface FreshetOptions extends TransportOptions, CredentialOptions {
  /** Times the reconnections of `watch`. The system's clock by default; give another in tests. */
  clock?: Clock | undefined;
}

export interface Freshet {
  /** Timelines, articles and images: a method for each RPC. */
  readonly feeds: Client<typeof FeedsService>;
  /** Feed links and channels: a method for each RPC. */
  readonly collector: Client<typeof CollectorService>;
  /** Accounts and API keys: a method for each RPC. */
  readonly accounts: Client<typeof AccountsService>;
  /** Webhooks: a method for each RPC. */
  readonly webhooks: Client<typeof WebhooksService>;
  /** Every item that matches, newest first. A page, of 200 by default, is fetched when the loop reaches it. */
  items(request?: ItemsRequest, options?: CallOptions): AsyncGenerator<FeedItem, void>;
  /** Every feed link that matches, oldest first, paged as `items` is. */
  feedLinks(request?: FeedLinksRequest, options?: CallOptions): AsyncGenerator<FeedLink, void>;
  /** Every channel, by name. */
  channels(options?: CallOptions): AsyncGenerator<Channel, void>;
  /** Every label, by name. */
  labels(options?: CallOptions): AsyncGenerator<Label, void>;
  /**
   * Every message of `WatchFeeds`, heartbeats included. When the stream breaks, or is silent for 45 seconds, it
   * resumes from its last cursor after a wait that grows to 30 seconds. It throws only errors that cannot heal.
   */
  watch(request?: WatchRequest, options?: WatchOptions): AsyncGenerator<WatchFeedsResponse, void>;
  /**
   * A string under which to keep the current account's data on this device. No two accounts of a server share one,
   * and it needs no request. It is empty for the default account, and each API key has its own.
   */
  accountKey(): Promise<string>;
}

/** Makes the clients of one Freshet server. Nothing is sent until the first call. */
export function createFreshet({ clock = systemClock, ...options }: FreshetOptions): Freshet {
  const credentials = new Credentials(options);
  const transport = createTransport(options, credentials.interceptor);
  const feeds = createClient(FeedsService, transport);
  const collector = createClient(CollectorService, transport);
  return {
    feeds,
    collector,
    accounts: createClient(AccountsService, transport),
    webhooks: createClient(WebhooksService, transport),
    async *items(request = {}, options = {}) {
      const pages = pagesOf(request, (paging, isFirst) =>
        feeds.fetchFeeds({ ...request, ...paging, refresh: isFirst && request.refresh === true }, options),
      );
      for await (const page of pages) yield* page.items;
    },
    async *feedLinks(request = {}, options = {}) {
      const pages = pagesOf(request, (paging) => collector.listFeedLinks({ ...request, ...paging }, options));
      for await (const page of pages) yield* page.feedLinks;
    },
    async *channels(options = {}) {
      for await (const page of pagesOf({}, (paging) => collector.listChannels(paging, options))) yield* page.channels;
    },
    async *labels(options = {}) {
      for await (const page of pagesOf({}, (paging) => feeds.listLabels(paging, options))) yield* page.labels;
    },
    watch: (request = {}, options = {}) => watch({ feeds, clock, credentials }, request, options),
    accountKey: () => credentials.accountKey(),
  };
}
