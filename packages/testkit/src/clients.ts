import type { MessageInitShape } from '@bufbuild/protobuf';
import { createClient, type Interceptor } from '@connectrpc/connect';
import { createConnectTransport } from '@connectrpc/connect-node';
import {
  AccountsService,
  CollectorService,
  type FeedItem,
  FeedsService,
  type FetchFeedsRequestSchema,
  WebhooksService,
} from '@freshet/proto';

/** Nothing happens unless asked for, nothing is throttled, and only loopback is in reach. */
export const QUIET = {
  FRESHET_PORT: '0',
  FRESHET_COLLECTOR_PORT: '0',
  FRESHET_ALLOW_NETWORKS: '127.0.0.0/8',
  FRESHET_POLL_INTERVAL: 'off',
  FRESHET_ENRICH: 'off',
  FRESHET_STORIES: 'off',
  FRESHET_HOST_RATE_COLLECT: 'off',
  FRESHET_HOST_RATE_BACKGROUND: 'off',
  FRESHET_HOST_RATE_ON_DEMAND: 'off',
};

/** `account` goes in the Freshet-Account header, which needs admin rights. */
export function clientsOf(baseUrl: string, token?: string, account?: string) {
  const authorize: Interceptor = (next) => (request) => {
    if (token) request.header.set('authorization', `Bearer ${token}`);
    if (account !== undefined) request.header.set('freshet-account', encodeURIComponent(account));
    return next(request);
  };
  const transport = createConnectTransport({ baseUrl, httpVersion: '1.1', interceptors: [authorize] });
  const feeds = createClient(FeedsService, transport);
  return {
    feeds,
    collector: createClient(CollectorService, transport),
    accounts: createClient(AccountsService, transport),
    webhooks: createClient(WebhooksService, transport),
    /** Every page of FetchFeeds; whatever the items' age, unless the request says otherwise. */
    async items(request: MessageInitShape<typeof FetchFeedsRequestSchema> = {}) {
      const all: FeedItem[] = [];
      let pageToken = '';
      do {
        const page = await feeds.fetchFeeds(Object.assign({ maxAge: {}, pageSize: 200 }, request, { pageToken }));
        all.push(...page.items);
        pageToken = page.nextPageToken;
      } while (pageToken);
      return all;
    },
  };
}

/** The metrics of the service at `baseUrl`. */
export async function readMetrics(baseUrl: string) {
  const text = await (await fetch(`${baseUrl}/metrics`)).text();
  const samples = [...text.matchAll(/^((\w+)(?:\{.*\})?) (\S+)$/gm)];
  return {
    text,
    /** One sample, such as `name{label="value"}`, or for a bare name the sum of all its samples. */
    sum: (wanted: string) =>
      samples.reduce(
        (sum, [, sample, name, value]) => sum + (wanted === sample || wanted === name ? Number(value) : 0),
        0,
      ),
  };
}
