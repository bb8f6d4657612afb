import { writeOpml } from '@freshet/content/feeds/write-opml.ts';
import { type Caller, requireRole } from '@freshet/core/access';
import type { App } from '../app.ts';
import { listRules } from '../subscriptions/channel-rules.ts';
import { loadOutlines } from '../subscriptions/export-outlines.ts';

export async function exportOpml({ db }: App, caller: Caller) {
  requireRole(caller, 'member');
  const { accountId } = caller;
  return { opml: Buffer.from(writeOpml(await loadOutlines(db, accountId), await listRules(db, accountId))) };
}
