import { refusal } from '@freshet/base/errors';
import { admitItems, expireItems } from '@freshet/core/items';
import { keepSavedArticles, keepsItem, limitsOf, lockFeedLinks, retentionCutoff } from '@freshet/core/links';
import {
  all,
  feedLinkAvailability as availability,
  changeLogHead,
  insertRows,
  isOneOf,
  itemArticles,
  itemStates,
  items,
  type SubscriptionRow,
  subscriptions,
} from '@freshet/db';
import { eq, isNotNull, notExists, sql } from 'drizzle-orm';
import type { AccountEdit } from './account-edit.ts';
import { checkLimits, type Overrides } from './overrides.ts';
import { type Followed, findFollowedById } from './stored-links.ts';

export type NewSubscription = Overrides &
  Pick<SubscriptionRow, 'feedLinkId' | 'addedUrl'> &
  Partial<Pick<SubscriptionRow, 'id' | 'importedTitle' | 'importedSiteUrl'>>;

/** What a shorter retention takes beyond these is left to the next pruning. */
const MAX_EXPIRY_BATCHES = 20;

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
  const { tx, accountId, settings, now } = edit;
  const linkIds = wanted.map((subscription) => subscription.feedLinkId);
  const rows = wanted.map((subscription) => ({ ...subscription, accountId }));
  // The time for which nobody followed a link is no outage to catch up on.
  const followers = tx.select().from(subscriptions).where(eq(subscriptions.feedLinkId, availability.feedLinkId));
  await tx
    .update(availability)
    .set({ lastSuccessAt: new Date(now) })
    .where(all(isOneOf(availability.feedLinkId, linkIds), isNotNull(availability.lastSuccessAt), notExists(followers)));
  await tx.execute(insertRows(subscriptions, rows));
  const begun = await tx.execute<{ id: string; has_items: boolean }>(sql`
    update ${subscriptions}
    set since = (select position from ${changeLogHead}), expired_through = nullif(${retentionCutoff(settings, now)}, '-infinity')
    where account_id = ${accountId} and ${isOneOf(subscriptions.feedLinkId, linkIds)}
    returning feed_link_id as id, exists (select from ${items} where feed_link_id = ${subscriptions.feedLinkId}) as has_items`);
  await edit.reconcile(linkIds);
  for (const { id, has_items } of begun)
    if (has_items) edit.changes.push({ kind: 'subscribed', feedLinkId: Number(id) });
}

/** A new retention applies at once, or a neighbour's polls would go on bringing items that are past it. */
async function applyRetention(edit: AccountEdit, feedLinkId: number): Promise<void> {
  const own = isOwn(edit.accountId, feedLinkId);
  edit.changes.push(...(await admitItems(edit.tx, edit, own)));
  for (let batch = 0; batch < MAX_EXPIRY_BATCHES; batch++) {
    const { removals, hasMore } = await expireItems(edit.tx, edit, own);
    edit.removals.push(...removals);
    if (!hasMore) break;
  }
}

/** Changes the overrides of a subscription whose link is locked. */
export async function overrideSubscription(edit: AccountEdit, before: SubscriptionRow, given: Partial<Overrides>) {
  if (Object.keys(given).length === 0) return;
  const { feedLinkId } = before;
  const after = { ...before, ...given };
  checkLimits(after, edit.settings);
  const switchesFullText = Boolean(after.fullText) !== Boolean(before.fullText);
  const switchesContent =
    switchesFullText && (await edit.tx.$count(itemArticles, eq(itemArticles.feedLinkId, feedLinkId))) > 0;
  await edit.tx.update(subscriptions).set(given).where(isOwn(edit.accountId, feedLinkId));
  await edit.reconcile([feedLinkId]);
  if (limitsOf(after, edit.settings).retention !== limitsOf(before, edit.settings).retention)
    await applyRetention(edit, feedLinkId);
  if (after.filter !== before.filter || switchesContent) edit.changes.push({ kind: 'reset', feedLinkId });
}

/** Ends a subscription whose link is locked. Saved items stay, as read or unread as they were. */
export async function unsubscribe(edit: AccountEdit, subscription: SubscriptionRow): Promise<void> {
  const { tx, accountId } = edit;
  const { feedLinkId, readThrough } = subscription;
  if (subscription.fullText) await keepSavedArticles(tx, subscription);
  const isOfLink = all(eq(itemStates.accountId, accountId), eq(itemStates.feedLinkId, feedLinkId));
  await tx.execute(
    sql`delete from ${itemStates} state where account_id = ${accountId} and feed_link_id = ${feedLinkId} and not ${keepsItem}`,
  );
  await tx
    .update(itemStates)
    .set({ read: sql`nullif(coalesce(${itemStates.read}, ${itemStates.itemId} <= ${readThrough}), false)` })
    .where(isOfLink);
  await tx.delete(subscriptions).where(isOwn(accountId, feedLinkId));
  await edit.reconcile([feedLinkId]);
  edit.changes.push({ kind: 'reset', feedLinkId });
}
