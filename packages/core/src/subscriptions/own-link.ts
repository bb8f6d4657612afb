import { OWN_LINK_URL } from '@freshet/base/contract';
import { refusal } from '@freshet/base/errors';
import { all, feedLinks, insertRows, itemStates, items, prunedItems, subscriptions } from '@freshet/db';
import { eq } from 'drizzle-orm';
import { type ItemContent, type ItemState, insertItems, isAnnotated } from '../items/index.ts';
import { lockFeedLinks } from '../links/index.ts';
import { bytesOfItem } from '../usage/index.ts';
import type { AccountEdit } from './account-edit.ts';
import { subscribe } from './subscriptions.ts';

// An account's own link is private, and has no row of availability, so nothing polls it. Its items are stored as
// removed: each exists for as long as it is saved, labelled or noted. The account's lock is what orders its writers.

/** For an API key or a JWT. */
const MAX_OWN_ITEMS = 200_000;

interface OwnItem {
  entry: ItemContent;
  time: Date;
  state: ItemState;
}

/** Makes the account's own link, or its subscription to it, if that is missing. Gives the link's id. */
async function followOwnLink(edit: AccountEdit): Promise<number> {
  const { tx, accountId, now } = edit;
  const [stored] = await tx
    .select({ id: feedLinks.id, follower: subscriptions.accountId })
    .from(feedLinks)
    .leftJoin(subscriptions, eq(subscriptions.feedLinkId, feedLinks.id))
    .where(all(eq(feedLinks.ownerAccountId, accountId), eq(feedLinks.url, OWN_LINK_URL)));
  if (stored?.follower) return stored.id;
  let [feedLinkId] = stored ? await lockFeedLinks(tx, [stored.id]) : [];
  if (!feedLinkId) {
    const address = { url: OWN_LINK_URL, firstUrl: OWN_LINK_URL, host: '' };
    const link = { ...address, ownerAccountId: accountId, feedTitle: 'Saved', createdAt: new Date(now) };
    const [made] = await tx.insert(feedLinks).values(link).returning({ id: feedLinks.id });
    feedLinkId = made?.id ?? 0;
  }
  await subscribe(edit, [{ feedLinkId, addedUrl: OWN_LINK_URL }]);
  return feedLinkId;
}

/** Stores a batch of items in the account's own link, and gives their ids. */
export type AddOwnItems = (batch: OwnItem[]) => Promise<number[]>;

/** Readies the account's own link for `count` more items. */
export async function openOwnLink(edit: AccountEdit, count: number): Promise<AddOwnItems> {
  const { tx, caller, accountId, now } = edit;
  const room = await edit.loadRoom();
  const feedLinkId = await followOwnLink(edit);
  const total = caller.isBounded ? count + (await tx.$count(items, eq(items.feedLinkId, feedLinkId))) : 0;
  if (total > MAX_OWN_ITEMS)
    throw refusal('ACCOUNT_LIMIT', `the account's own link would have ${total} items; the limit is ${MAX_OWN_ITEMS}`);
  // No poll will ever ask what was pruned here.
  await tx.delete(prunedItems).where(eq(prunedItems.feedLinkId, feedLinkId));

  return async (batch) => {
    for (const { entry, state } of batch) room.takeBytes(bytesOfItem(entry) + Buffer.byteLength(state.note));
    const wanted = batch.map(({ entry, time }) => ({ entry: { ...entry, isRemoved: true }, feedLinkId, time }));
    const written = await insertItems(tx, wanted, new Date(now));
    const states = batch.map(({ state, time }, index) => ({
      ...state,
      accountId,
      feedLinkId,
      itemId: written[index]?.id,
      itemTime: time,
      isAnnotated: isAnnotated(state),
    }));
    if (states.length > 0) await tx.execute(insertRows(itemStates, states));
    const ids = written.map((item) => item.id);
    edit.addedItemIds.push(...ids);
    return ids;
  };
}
