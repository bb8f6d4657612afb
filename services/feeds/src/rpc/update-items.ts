import type { HandlerContext } from '@connectrpc/connect';
import { callerOf } from '@freshet/core/access';
import { updateItemStates } from '@freshet/core/items';
import { checkCount } from '@freshet/core/requests.ts';
import type { UpdateItemsRequest } from '@freshet/proto';
import type { Context } from '../context.ts';

const MAX_IDS = 1000;

export async function updateItems(
  context: Context,
  { itemIds, read, saved }: UpdateItemsRequest,
  call: HandlerContext,
) {
  checkCount('item_ids', itemIds, MAX_IDS);
  await updateItemStates(context, callerOf(call).accountId, itemIds, { read, saved });
  return {};
}
