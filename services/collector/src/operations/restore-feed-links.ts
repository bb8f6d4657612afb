import { type Caller, requireRole } from '@freshet/core/access';
import { loadLinkSelection } from '@freshet/core/links';
import type { RestoreFeedLinksRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { restoreLinks } from '../subscriptions/health.ts';

export async function restoreFeedLinks(app: App, caller: Caller, request: RestoreFeedLinksRequest) {
  requireRole(caller, 'member');
  const restoredCount = await restoreLinks(app, caller, await loadLinkSelection(app.db, caller, request));
  app.polls.wake();
  return { restoredCount };
}
