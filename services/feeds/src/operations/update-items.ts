import { MAX_NOTE_LENGTH, MAX_UPDATED_ITEMS } from '@freshet/base/contract';
import { invalid } from '@freshet/base/errors';
import { type Caller, requireRole } from '@freshet/core/access';
import { MAX_LABELS, type StateChange, updateItemStates } from '@freshet/core/items';
import { checkCount, checkLength, readNames } from '@freshet/core/requests.ts';
import { loadRoom } from '@freshet/core/usage';
import type { App } from '../app.ts';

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
  await updateItemStates(
    app,
    caller.accountId,
    itemIds,
    { read, saved, note, addLabels, removeLabels },
    request.skipsUnknown,
  );
  return {};
}
