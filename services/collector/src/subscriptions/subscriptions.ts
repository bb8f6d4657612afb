import { refusal } from '@freshet/base/errors';
import { lockFeedLinks } from '@freshet/core/links';
import {
  all,
  feedLinks,
  insertRows,
  isOneOf,
  itemStates,
  items,
  type SubscriptionRow,
  subscriptions,
} from '@freshet/db';
import { eq, exists, not, sql } from 'drizzle-orm';
import type { AccountEdit } from './account-edit.ts';
import { resetKeywordChannels } from './channel-rules.ts';
import { checkLimits, type Overrides } from './overrides.ts';
import { type Followed, findFollowedById } from './stored-links.ts';

export type NewSubscription = Overrides &
  Pick<SubscriptionRow, 'feedLinkId' | 'addedUrl'> &
  Partial<Pick<SubscriptionRow, 'id' | 'importedTitle' | 'importedSiteUrl'>>;

const isOwn = (accountId: number, linkId: number) =>
  all(eq(subscriptions.accountId, accountId), eq(subscriptions.feedLinkId, linkId));

/** Locks a link that the account follows. It is read again, since a poll may have moved it meanwhile. */
export async function lockFollowed({ tx, accountId }: AccountEdit, feedLinkId: string): Promise<Followed> {
  const { link } = await findFollowedById(tx, accountId, feedLinkId);
  await lockFeedLinks(tx, [link.id]);
  return findFollowedById(tx, accountId, feedLinkId);
}

export async function checkRoomFor({ tx, caller, accountId, settings }: AccountEdit, count: number): Promise<void> {
  if (!caller.isBounded || count === 0) return;
  const total = count + (await tx.$count(subscriptions, eq(subscriptions.accountId, accountId)));
  if (total <= settings.accountMaxLinks) return;
  const message = `the account would have ${total} feed links; the limit is ${settings.accountMaxLinks}`;
  throw refusal('ACCOUNT_LIMIT', message);
}

/** Subscribes to locked links, in order. */
export async function subscribe(edit: AccountEdit, wanted: NewSubscription[]): Promise<void> {
  if (wanted.length === 0) return;
  const { tx, accountId } = edit;
  const linkIds = wanted.map((subscription) => subscription.feedLinkId);
  const rows = wanted.map((subscription) => ({ ...subscription, accountId }));
  await tx.execute(insertRows(subscriptions, rows));
  await edit.reconcile(linkIds);
  const itsItems = tx.select({ id: items.id }).from(items).where(eq(items.feedLinkId, feedLinks.id));
  const stocked = await tx
    .select({ feedLinkId: feedLinks.id })
    .from(feedLinks)
    .where(all(isOneOf(feedLinks.id, linkIds), exists(itsItems)));
  for (const { feedLinkId } of stocked) edit.changes.push({ kind: 'subscribed', feedLinkId });
}

/** Changes the overrides of a subscription whose link is locked. */
export async function overrideSubscription(edit: AccountEdit, before: SubscriptionRow, given: Partial<Overrides>) {
  if (Object.keys(given).length === 0) return;
  const { feedLinkId } = before;
  const after = { ...before, ...given };
  checkLimits(after, edit.settings);
  await edit.tx.update(subscriptions).set(given).where(isOwn(edit.accountId, feedLinkId));
  await edit.reconcile([feedLinkId]);
  // Full text decides whether a filter and keyword channels go by articles alone.
  const switchesFullText = Boolean(after.fullText) !== Boolean(before.fullText);
  if (after.filter !== before.filter || (after.filter && switchesFullText)) {
    edit.changes.push({ kind: 'reset', feedLinkId });
  } else if (switchesFullText) await resetKeywordChannels(edit, feedLinkId);
}

/** Ends a subscription whose link is locked. Saved items stay, as read or unread as they were. */
export async function unsubscribe(edit: AccountEdit, { feedLinkId, readThrough }: SubscriptionRow): Promise<void> {
  const { tx, accountId } = edit;
  const isOfLink = all(eq(itemStates.accountId, accountId), eq(itemStates.feedLinkId, feedLinkId));
  await tx.delete(itemStates).where(all(isOfLink, not(itemStates.saved)));
  await tx
    .update(itemStates)
    .set({ read: sql`nullif(coalesce(${itemStates.read}, ${itemStates.itemId} <= ${readThrough}), false)` })
    .where(isOfLink);
  await tx.delete(subscriptions).where(isOwn(accountId, feedLinkId));
  await edit.reconcile([feedLinkId]);
  edit.changes.push({ kind: 'reset', feedLinkId });
}
