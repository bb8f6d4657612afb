import { KB } from '@freshet/base/bytes';
import { batchesOf, sumOf } from '@freshet/base/collections';
import type { Caller } from '@freshet/core/access';
import { formatsOf, type ListedItem, listItems, loadListedItems } from '@freshet/core/items';
import type { FeedItem } from '@freshet/proto';
import type { App } from '../app.ts';

/** The first are few, so that the rest are listed while they are sent. */
const LISTED_AT_ONCE = { first: 30, later: 500 };
/** Small, so that one batch is compressed and sent while the next is made. */
const BATCH_CONTENT = 128 * KB;

const contentBytesOf = (item: ListedItem) => item.contentBytes;

/** Its failure is thrown when its turn comes, if that does. */
function awaitedLater<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}

async function* listInBatches({ db }: App, accountId: number, ids: number[]) {
  const unlisted = [...ids];
  let listing = listItems(db, accountId, unlisted.splice(0, LISTED_AT_ONCE.first));
  for (let isLast = false; !isLast; ) {
    const listed = await listing;
    isLast = unlisted.length === 0;
    listing = awaitedLater(listItems(db, accountId, unlisted.splice(0, LISTED_AT_ONCE.later)));
    yield* batchesOf(listed, BATCH_CONTENT, contentBytesOf);
  }
}

/**
 * Any number of items with their content, in their order, without those that the account may not see. The database
 * reads one batch ahead and no further, so memory does not grow with the number.
 */
export async function* streamItems(app: App, { accountId, role, claim, signal }: Caller, ids: number[]) {
  const formats = formatsOf({ includeContent: true }, role);
  let earlier: { loading: Promise<FeedItem[]>; bytes: number } | undefined;
  for await (const batch of listInBatches(app, accountId, ids)) {
    signal.throwIfAborted();
    const bytes = sumOf(batch, contentBytesOf);
    const held = bytes + (earlier?.bytes ?? 0);
    await claim.hold(held);
    const loading = awaitedLater(loadListedItems({ ...app, cachesNothing: true }, batch, formats));
    if (earlier) {
      await app.pace(earlier.bytes);
      const items = await earlier.loading;
      claim.awaitClient(held);
      yield items;
    }
    earlier = { loading, bytes };
  }
  if (earlier) yield await earlier.loading;
}
