import type { ConnectRouter } from '@connectrpc/connect';
import { type Caller, rpcsOf } from '@freshet/core/access';
import { FetchError } from '@freshet/net';
import { CollectorService, WebhooksService } from '@freshet/proto';
import type { App } from './app.ts';
import { addFeedLink } from './operations/add-feed-link.ts';
import { listChannels, removeChannel, renameChannel, updateChannel } from './operations/channels.ts';
import { collectFeeds } from './operations/collect-feeds.ts';
import { listFeedLinks, removeFeedLink, restoreFeedLinks } from './operations/feed-links.ts';
import { exportOpml, importOpml } from './operations/opml.ts';
import { discoverFeeds, previewFeed } from './operations/preview-feed.ts';
import { updateFeedLink } from './operations/update-feed-link.ts';
import { createWebhook, deleteWebhook, listWebhooks, updateWebhook } from './operations/webhooks.ts';

type Operation<Input, Output> = (app: App, caller: Caller, input: Input) => Promise<Output>;

/** For an operation that reads much of an account. */
const costly =
  <Input, Output>(operation: Operation<Input, Output>): Operation<Input, Output> =>
  (app, caller, input) =>
    app.inQueryTurn(caller, (db) => operation({ ...app, db }, caller, input));

/** For an operation that asks a publisher for a feed. */
const fetching =
  <Input, Output>(operation: Operation<Input, Output>): Operation<Input, Output> =>
  (app, caller, input) =>
    operation(app, caller, input).catch((error) => {
      throw error instanceof FetchError
        ? error.toConnectError('could not get a feed from url', app.clock.now())
        : error;
    });

export function addRoutes(router: ConnectRouter, app: App): void {
  const rpc = rpcsOf(app);
  router.service(CollectorService, {
    addFeedLink: rpc(fetching(addFeedLink)),
    previewFeed: rpc(fetching(previewFeed)),
    discoverFeeds: rpc(fetching(discoverFeeds)),
    updateFeedLink: rpc(fetching(updateFeedLink)),
    collectFeeds: rpc(collectFeeds),
    listFeedLinks: rpc(costly(listFeedLinks)),
    removeFeedLink: rpc(removeFeedLink),
    restoreFeedLinks: rpc(restoreFeedLinks),
    importOpml: rpc(importOpml),
    exportOpml: rpc(costly(exportOpml)),
    listChannels: rpc(costly(listChannels)),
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
