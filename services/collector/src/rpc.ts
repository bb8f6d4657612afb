import type { ConnectRouter } from '@connectrpc/connect';
import { rpcsOf } from '@freshet/core/access';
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

export function addRoutes(router: ConnectRouter, app: App): void {
  const rpc = rpcsOf(app);
  router.service(CollectorService, {
    addFeedLink: rpc(addFeedLink),
    previewFeed: rpc(previewFeed),
    discoverFeeds: rpc(discoverFeeds),
    updateFeedLink: rpc(updateFeedLink),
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
