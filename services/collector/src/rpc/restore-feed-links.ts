import type { Caller } from '@freshet/core/access';
import { readLinkSelection } from '@freshet/core/links';
import type { RestoreFeedLinksRequest } from '@freshet/proto';
import type { Context } from '../context.ts';
import { restoreLinks } from '../links/health.ts';

export async function restoreFeedLinks(context: Context, request: RestoreFeedLinksRequest, caller: Caller) {
  const restoredCount = await restoreLinks(context, caller, await readLinkSelection(context.db, caller, request));
  context.polls.wake();
  return { restoredCount };
}
