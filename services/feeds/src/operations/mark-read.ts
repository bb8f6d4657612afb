import type { Caller } from '@freshet/core/access';
import { markSelectionRead, readCursor, readHead, readSelection } from '@freshet/core/items';
import type { MarkReadRequest } from '@freshet/proto';
import type { App } from '../app.ts';

export async function markRead(app: App, caller: Caller, request: MarkReadRequest) {
  const { db } = app;
  const selection = await readSelection(db, caller, request);
  const head = await readHead(db);
  const seen = request.watchCursor ? await readCursor(db, 'watch_cursor', request.watchCursor, head) : undefined;
  return markSelectionRead(app, selection, seen?.position ?? head);
}
