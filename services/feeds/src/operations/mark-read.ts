import { type Caller, requireRole } from '@freshet/core/access';
import { loadSelection, markSelectionRead, readCursor, readHead } from '@freshet/core/items';
import type { MarkReadRequest } from '@freshet/proto';
import type { App } from '../app.ts';

export async function markRead(app: App, caller: Caller, request: MarkReadRequest) {
  requireRole(caller, 'member');
  const { db } = app;
  const selection = await loadSelection(db, caller, request);
  const head = await readHead(db);
  const seen = request.watchCursor ? await readCursor(db, 'watch_cursor', request.watchCursor, head) : undefined;
  return markSelectionRead(app, selection, seen?.position ?? head);
}
