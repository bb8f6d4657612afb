import { type Caller, requireRole } from '@freshet/core/access';
import { loadCursor, loadLogHead, loadSelection, markSelectionRead, type SelectionRequest } from '@freshet/core/items';
import type { App } from '../app.ts';

interface MarkRequest extends SelectionRequest {
  watchCursor?: string;
  /** What was fetched after this time stays unread. */
  fetchedBy?: number;
}

export async function markRead(app: App, caller: Caller, request: MarkRequest) {
  requireRole(caller, 'member');
  const { db } = app;
  const selection = await loadSelection(db, caller, request);
  if (selection.read) return { hasMore: false };
  const head = await loadLogHead(db);
  const seen = request.watchCursor ? await loadCursor(db, 'watch_cursor', request.watchCursor, head) : undefined;
  return markSelectionRead(app, selection, { position: seen?.position ?? head, fetchedBy: request.fetchedBy });
}
