import { MB } from '@freshet/base/settings';
import type { Caller } from '@freshet/core/access';
import { formatsOf, type ListedItem, listItems, loadListedItems } from '@freshet/core/items';
import type { App } from '../app.ts';

const MAX_BATCH_ITEMS = 500;
const BATCH_CONTENT = 2 * MB;

/** Takes the leading items that make a batch, always at least the first. */
function takeBatch(listed: ListedItem[]): { batch: ListedItem[]; bytes: number } {
  let bytes = 0;
  const last = listed.findIndex((item) => {
    bytes += item.contentBytes;
    return bytes >= BATCH_CONTENT;
  });
  return { batch: listed.splice(0, last + 1 || listed.length), bytes };
}

/**
 * Any number of items with their content, in their order, without those that the account may not see. A batch is made
 * only when the one before has been taken, so memory does not grow with the number.
 */
export async function* streamItems(app: App, { accountId, role, claim, signal }: Caller, ids: number[]) {
  const formats = formatsOf({ includeContent: true }, role);
  for (let start = 0; start < ids.length; start += MAX_BATCH_ITEMS) {
    const listed = await listItems(app.db, accountId, ids.slice(start, start + MAX_BATCH_ITEMS));
    while (listed.length > 0) {
      signal.throwIfAborted();
      const { batch, bytes } = takeBatch(listed);
      await claim.hold(bytes);
      const items = await loadListedItems(app, batch, formats);
      await app.budget.pace(bytes);
      claim.awaitClient(bytes);
      yield items;
    }
  }
}
