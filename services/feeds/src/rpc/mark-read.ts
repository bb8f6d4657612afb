import type { HandlerContext } from '@connectrpc/connect';
import { callerOf } from '@freshet/core/access';
import { markSelectionRead, readCursor, readHead, readSelection } from '@freshet/core/items';
import type { MarkReadRequest } from '@freshet/proto';
import type { Context } from '../context.ts';

export async function markRead(context: Context, request: MarkReadRequest, call: HandlerContext) {
  const { db } = context;
  const selection = await readSelection(db, callerOf(call), request);
  const head = await readHead(db);
  const seen = request.watchCursor ? await readCursor(db, 'watch_cursor', request.watchCursor, head) : undefined;
  return markSelectionRead(context, selection, seen?.position ?? head);
}
