import type { Caller } from '@freshet/core/access';
import { readLinkSelection } from '@freshet/core/links';
import type { RestoreFeedLinksRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { restoreLinks } from '../subscriptions/health.ts';

export async function restoreFeedLinks(app: App, caller: Caller, request: RestoreFeedLinksRequest) {
  const restoredCount = await restoreLinks(app, caller, await readLinkSelection(app.db, caller, request));
  app.polls.wake();
  return { restoredCount };
}
