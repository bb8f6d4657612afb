import type { ConnectRouter } from '@connectrpc/connect';
import { refusal } from '@freshet/base/errors';
import { type Caller, rpcsOf } from '@freshet/core/access';
import { FetchError } from '@freshet/net';
import { CollectorService, WebhooksService } from '@freshet/proto';
import type { App } from './app.ts';
import { addFeedLink } from './operations/add-feed-link.ts';
import { collectFeeds } from './operations/collect-feeds.ts';
import { createWebhook } from './operations/create-webhook.ts';
import { deleteWebhook } from './operations/delete-webhook.ts';
import { discoverFeeds } from './operations/discover-feeds.ts';
import { exportOpml } from './operations/export-opml.ts';
import { importOpml } from './operations/import-opml.ts';
import { listChannels } from './operations/list-channels.ts';
import { listFeedLinks } from './operations/list-feed-links.ts';
import { listWebhooks } from './operations/list-webhooks.ts';
import { previewFeed } from './operations/preview-feed.ts';
import { removeChannel } from './operations/remove-channel.ts';
import { removeFeedLink } from './operations/remove-feed-link.ts';
import { renameChannel } from './operations/rename-channel.ts';
import { restoreFeedLinks } from './operations/restore-feed-links.ts';
import { updateChannel } from './operations/update-channel.ts';
import { updateFeedLink } from './operations/update-feed-link.ts';
import { updateWebhook } from './operations/update-webhook.ts';

type Operation<Request, Response> = (app: App, caller: Caller, request: Request) => Promise<Response>;

/** Calls that each hold a whole document in memory. */
const MAX_FETCHING_CALLS = 128;
/** A slow publisher holds a call for seconds, so one key or JWT must not be able to take them all. */
const MAX_FETCHING_CALLS_OF_ACCOUNT = 16;

export function addRoutes(router: ConnectRouter, app: App): void {
  const rpc = rpcsOf(app);

  const fetchingCalls = new Set<{ accountId: number }>();
  /** For RPCs that ask a publisher when they are given a URL. */
  const fetching = <Request extends { url: string }, Response>(operation: Operation<Request, Response>) =>
    rpc(async (_app, caller, request: Request) => {
      const { accountId, isBounded } = caller;
      const ownCount = [...fetchingCalls].filter((other) => other.accountId === accountId).length;
      const isFull =
        fetchingCalls.size >= MAX_FETCHING_CALLS || (isBounded && ownCount >= MAX_FETCHING_CALLS_OF_ACCOUNT);
      if (request.url && isFull) {
        const message = 'too many feeds are already being added; ImportOpml adds many at once';
        throw refusal(fetchingCalls.size >= MAX_FETCHING_CALLS ? 'SERVER_BUSY' : 'ACCOUNT_LIMIT', message);
      }
      const call = { accountId };
      if (request.url) fetchingCalls.add(call);
      try {
        return await operation(app, caller, request);
      } catch (error) {
        throw error instanceof FetchError ? error.toConnectError('could not get a feed from url') : error;
      } finally {
        fetchingCalls.delete(call);
      }
    });

  router.service(CollectorService, {
    addFeedLink: fetching(addFeedLink),
    previewFeed: fetching(previewFeed),
    discoverFeeds: fetching(discoverFeeds),
    updateFeedLink: fetching(updateFeedLink),
    collectFeeds: rpc(collectFeeds),
    listFeedLinks: rpc(listFeedLinks),
    removeFeedLink: rpc(removeFeedLink),
    restoreFeedLinks: rpc(restoreFeedLinks),
    importOpml: rpc(importOpml),
    exportOpml: rpc(exportOpml),
    listChannels: rpc(listChannels),
    updateChannel: rpc(updateChannel),
    renameChannel: rpc(renameChannel),
    removeChannel: rpc(removeChannel),
  });
  router.service(WebhooksService, {
    createWebhook: rpc(createWebhook),
    listWebhooks: rpc(listWebhooks),
    updateWebhook: rpc(updateWebhook),
    deleteWebhook: rpc(deleteWebhook),
  });
}
