import type { ConnectRouter } from '@connectrpc/connect';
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
