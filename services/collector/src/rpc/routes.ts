import { Code, ConnectError, type ConnectRouter } from '@connectrpc/connect';
import { FetchError } from '@freshet/fetch';
import { CollectorService } from '@freshet/proto';
import type { Context } from '../context.ts';
import { addFeedLink } from './add-feed-link.ts';
import { collectFeeds } from './collect-feeds.ts';
import { discoverFeeds } from './discover-feeds.ts';
import { exportOpml } from './export-opml.ts';
import { importOpml } from './import-opml.ts';
import { listChannels } from './list-channels.ts';
import { listFeedLinks } from './list-feed-links.ts';
import { removeChannel } from './remove-channel.ts';
import { removeFeedLink } from './remove-feed-link.ts';
import { renameChannel } from './rename-channel.ts';
import { restoreFeedLinks } from './restore-feed-links.ts';
import { updateFeedLink } from './update-feed-link.ts';

/** Calls that each hold a whole document in memory. */
const MAX_FETCHING_CALLS = 128;

export function addRoutes(router: ConnectRouter, context: Context): void {
  let fetchingCalls = 0;
  async function fetching<T>(call: () => Promise<T>): Promise<T> {
    if (fetchingCalls >= MAX_FETCHING_CALLS) {
      throw new ConnectError(
        `${MAX_FETCHING_CALLS} feeds are already being added; ImportOpml adds many at once`,
        Code.ResourceExhausted,
      );
    }
    fetchingCalls++;
    try {
      return await call();
    } catch (error) {
      throw error instanceof FetchError ? error.toConnectError('could not get a feed from url') : error;
    } finally {
      fetchingCalls--;
    }
  }

  router.service(CollectorService, {
    addFeedLink: (request) => fetching(() => addFeedLink(context, request)),
    discoverFeeds: (request) => fetching(() => discoverFeeds(context, request)),
    collectFeeds: (request, call) => collectFeeds(context, request, call),
    listFeedLinks: (request, call) => listFeedLinks(context, request, call),
    updateFeedLink: (request) => updateFeedLink(context, request),
    removeFeedLink: (request) => removeFeedLink(context, request),
    restoreFeedLinks: (request) => restoreFeedLinks(context, request),
    importOpml: (request) => importOpml(context, request),
    exportOpml: () => exportOpml(context),
    listChannels: (request) => listChannels(context, request),
    renameChannel: (request) => renameChannel(context, request),
    removeChannel: (request) => removeChannel(context, request),
  });
}
