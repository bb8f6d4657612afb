import { Code, ConnectError, type ConnectRouter, type HandlerContext } from '@connectrpc/connect';
import { type Caller, callerOf } from '@freshet/core/access';
import { FetchError } from '@freshet/net';
import { CollectorService, WebhooksService } from '@freshet/proto';
import type { Context } from '../context.ts';
import { addFeedLink } from './add-feed-link.ts';
import { collectFeeds } from './collect-feeds.ts';
import { createWebhook } from './create-webhook.ts';
import { deleteWebhook } from './delete-webhook.ts';
import { discoverFeeds } from './discover-feeds.ts';
import { exportOpml } from './export-opml.ts';
import { importOpml } from './import-opml.ts';
import { listChannels } from './list-channels.ts';
import { listFeedLinks } from './list-feed-links.ts';
import { listWebhooks } from './list-webhooks.ts';
import { previewFeed } from './preview-feed.ts';
import { removeChannel } from './remove-channel.ts';
import { removeFeedLink } from './remove-feed-link.ts';
import { renameChannel } from './rename-channel.ts';
import { restoreFeedLinks } from './restore-feed-links.ts';
import { updateChannel } from './update-channel.ts';
import { updateFeedLink } from './update-feed-link.ts';
import { updateWebhook } from './update-webhook.ts';

type Rpc<Request, Response> = (context: Context, request: Request, caller: Caller) => Promise<Response>;

/** Calls that each hold a whole document in memory. */
const MAX_FETCHING_CALLS = 128;
/** A slow publisher holds a call for seconds, so one key or JWT must not be able to take them all. */
const MAX_FETCHING_CALLS_OF_ACCOUNT = 16;

export function addRoutes(router: ConnectRouter, context: Context): void {
  const asCaller =
    <Request, Response>(rpc: Rpc<Request, Response>) =>
    (request: Request, call: HandlerContext) =>
      rpc(context, request, callerOf(call));

  const fetchingCalls = new Set<{ accountId: number }>();
  /** For RPCs that ask a publisher when they are given a URL. */
  const fetching = <Request extends { url: string }, Response>(rpc: Rpc<Request, Response>) =>
    asCaller(async (_context, request: Request, caller) => {
      const { accountId, isBounded } = caller;
      const ownCount = [...fetchingCalls].filter((other) => other.accountId === accountId).length;
      const isFull =
        fetchingCalls.size >= MAX_FETCHING_CALLS || (isBounded && ownCount >= MAX_FETCHING_CALLS_OF_ACCOUNT);
      if (request.url && isFull) {
        const message = 'too many feeds are already being added; ImportOpml adds many at once';
        throw new ConnectError(message, Code.ResourceExhausted);
      }
      const call = { accountId };
      if (request.url) fetchingCalls.add(call);
      try {
        return await rpc(context, request, caller);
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
    collectFeeds: (request, call) => collectFeeds(context, request, call),
    listFeedLinks: asCaller(listFeedLinks),
    removeFeedLink: asCaller(removeFeedLink),
    restoreFeedLinks: asCaller(restoreFeedLinks),
    importOpml: asCaller(importOpml),
    exportOpml: asCaller(exportOpml),
    listChannels: asCaller(listChannels),
    updateChannel: asCaller(updateChannel),
    renameChannel: asCaller(renameChannel),
    removeChannel: asCaller(removeChannel),
  });
  router.service(WebhooksService, {
    createWebhook: asCaller(createWebhook),
    listWebhooks: asCaller(listWebhooks),
    updateWebhook: asCaller(updateWebhook),
    deleteWebhook: asCaller(deleteWebhook),
  });
}
