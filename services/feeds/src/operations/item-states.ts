import { MAX_NOTE_LENGTH, MAX_UPDATED_ITEMS } from '@freshet/base/contract';
import { invalid, unknownId } from '@freshet/base/errors';
import { type Caller, requireRole } from '@freshet/core/access';
import {
  changeStates,
  loadCursor,
  loadLogHead,
  loadSelection,
  MAX_LABELS,
  markSelectionRead,
  type SelectionRequest,
  type StateChange,
} from '@freshet/core/items';
import { lockAccount } from '@freshet/core/links';
import { checkCount, checkLength, pageByName, parseId, readNames } from '@freshet/core/requests.ts';
import { loadRoom } from '@freshet/core/usage';
import { itemStates, subscriptions } from '@freshet/db';
import type { Label, ListLabelsRequest } from '@freshet/proto';
import { sql } from 'drizzle-orm';
import type { App } from '../app.ts';

// What an account has read, saved, labelled and noted.

interface UpdateRequest extends StateChange {
  itemIds: string[];
  /** For an app that sends its marks late, when some of their items may have expired. */
  skipsUnknown?: boolean;
}

function checkNote(note: string): void {
  checkLength('note', note, MAX_NOTE_LENGTH);
  if (/[^\P{Cc}\t\r\n]|\p{Cs}/u.test(note))
    throw invalid('note', 'must hold no control characters but tabs and line breaks');
}

export async function updateItems(app: App, caller: Caller, request: UpdateRequest) {
  requireRole(caller, 'member');
  const { itemIds, read, saved, note } = request;
  checkCount('item_ids', itemIds, MAX_UPDATED_ITEMS);
  checkNote(note ?? '');
  const addLabels = readNames('add_labels', request.addLabels ?? [], MAX_LABELS);
  const removeLabels = readNames('remove_labels', request.removeLabels ?? [], MAX_LABELS);
  if (note) (await loadRoom(app, app.db, caller)).takeBytes(Buffer.byteLength(note) * itemIds.length);
  const change = { read, saved, note, addLabels, removeLabels };
  await app.db.transaction(async (tx) => {
    await lockAccount(tx, caller.accountId);
    const known = new Set(await changeStates(tx, caller.accountId, itemIds.map(parseId), change, app.clock.now()));
    const unknown = itemIds.find((id) => !known.has(parseId(id)));
    if (unknown !== undefined && !request.skipsUnknown) throw unknownId('item_ids', 'item', unknown);
  });
  return {};
}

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

export async function listLabels(
  { db }: App,
  { accountId }: Caller,
  request: Pick<ListLabelsRequest, 'pageSize' | 'pageToken'>,
) {
  const { page, nextPageToken } = await pageByName('labels', request, (after, limit) =>
    db.execute<Pick<Label, 'name' | 'itemCount' | 'unreadCount'>>(sql`
      select name, count(*)::int as "itemCount",
        (count(*) filter (where not coalesce(read, item_id <= read_through, false)))::int as "unreadCount"
      from ${itemStates} left join ${subscriptions} using (account_id, feed_link_id) cross join unnest(labels) name
      where account_id = ${accountId} and is_annotated and name collate "C" > ${after}
      group by name order by name collate "C" limit ${limit}`),
  );
  return { labels: [...page], nextPageToken };
}
