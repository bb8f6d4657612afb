import { type Caller, requireRole } from '@freshet/core/access';
import { updateItemStates } from '@freshet/core/items';
import { checkCount } from '@freshet/core/requests.ts';
import type { UpdateItemsRequest } from '@freshet/proto';
import type { App } from '../app.ts';

const MAX_IDS = 1000;

export async function updateItems(app: App, caller: Caller, { itemIds, read, saved }: UpdateItemsRequest) {
  requireRole(caller, 'member');
  checkCount('item_ids', itemIds, MAX_IDS);
  await updateItemStates(app, caller.accountId, itemIds, { read, saved });
  return {};
}
