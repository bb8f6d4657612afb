import { isDeepStrictEqual } from 'node:util';
import { OWN_LINK_URL } from '@freshet/base/contract';
import { refusal } from '@freshet/base/errors';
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
  updateRows,
} from '@freshet/db';
import { eq, isNotNull, ne, notExists, sql } from 'drizzle-orm';
import { type AccountChange, admitItems, applyWaitingMarks, expireItems, noteSightedItems } from '../items/index.ts';
import {
  checkSoon,
  keepImportsPrivate,
  keepSavedArticles,
  keepsItem,
  limitsOf,
  retentionCutoff,
} from '../links/index.ts';
import type { AccountEdit } from './account-edit.ts';
import { keepAlertedEntries } from './alerted-entries.ts';
import { type Applied, applyOverrides, checkLimits, loadDefaults, type Overrides, restFor } from './overrides.ts';

type NewSubscription = Partial<Applied> &
  Pick<SubscriptionRow, 'feedLinkId' | 'addedUrl'> &
  Partial<Pick<SubscriptionRow, 'id' | 'importedTitle' | 'importedSiteUrl'>>;

/** What a shorter retention takes beyond these is left to the next pruning. */
const MAX_EXPIRY_BATCHES = 20;

const isOwn = (accountId: number, linkIds: number[]) =>
  all(eq(subscriptions.accountId, accountId), isOneOf(subscriptions.feedLinkId, linkIds));

export async function checkRoomFor({ tx, caller, accountId, loadRoom }: AccountEdit, count: number): Promise<void> {
  if (!caller.isBounded || count === 0) return;
  const ofFeeds = all(eq(subscriptions.accountId, accountId), ne(subscriptions.addedUrl, OWN_LINK_URL));
  const total = count + (await tx.$count(subscriptions, ofFeeds));
  const { maxLinks } = await loadRoom();
  if (total <= maxLinks) return;
  throw refusal('ACCOUNT_LIMIT', `the account would have ${total} feed links; the limit is ${maxLinks}`);
}

/** Announces links whose stored items the account has just been given, and gives those the marks that it imported. */
async function handOver(edit: AccountEdit, changes: AccountChange[]): Promise<void> {
  if (changes.length === 0) return;
  const linkIds = changes.map((change) => change.feedLinkId);
  edit.changes = edit.changes.concat(changes, await applyWaitingMarks(edit.tx, edit.accountId, linkIds, edit.now));
}

export async function pollSoon({ tx, settings, now, caller }: AccountEdit, linkIds: number[]): Promise<void> {
  if (linkIds.length === 0) return;
  await tx
    .update(availability)
    .set({ nextCheckAt: checkSoon(now, restFor(caller, settings)) })
    .where(isOneOf(availability.feedLinkId, linkIds));
}

/** Subscribes to locked links, in order. */
export async function subscribe(edit: AccountEdit, wanted: NewSubscription[]): Promise<void> {
  if (wanted.length === 0) return;
  const { tx, accountId, settings, now } = edit;
  const linkIds = wanted.map((subscription) => subscription.feedLinkId);
  const defaults = await loadDefaults(tx, accountId);
  const rows = wanted.map((it) => ({ ...it, ...applyOverrides({ defaults, settings }, it), accountId }));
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
  await keepImportsPrivate(tx, accountId, linkIds);
  await pollSoon(edit, await noteSightedItems(tx, edit, isOwn(accountId, linkIds)));
  const stocked = begun.filter((row) => row.has_items);
  const changes = stocked.map((row): AccountChange => ({ kind: 'subscribed', feedLinkId: Number(row.id) }));
  await handOver(edit, changes);
}

/** A new retention applies at once, or a neighbour's polls would go on bringing items that are past it. */
async function applyRetention(edit: AccountEdit, linkIds: number[]): Promise<void> {
  if (linkIds.length === 0) return;
  const own = isOwn(edit.accountId, linkIds);
  await handOver(edit, await admitItems(edit.tx, edit, own));
  for (let batch = 0; batch < MAX_EXPIRY_BATCHES; batch++) {
    const { removals, hasMore } = await expireItems(edit.tx, edit, own);
    edit.removals = edit.removals.concat(removals);
    if (!hasMore) break;
  }
}

/** Changes the overrides of subscriptions whose links are locked, and renews their defaults. Gives them as they now are. */
export async function overrideSubscriptions(edit: AccountEdit, stored: SubscriptionRow[], given: Partial<Overrides>) {
  const { tx, accountId, settings } = edit;
  const defaults = await loadDefaults(tx, accountId);
  const pairs = stored.map((before) => {
    const applied = applyOverrides({ defaults, settings }, before, given);
    if (Object.keys(given).length > 0) checkLimits(applied, settings);
    return { before, applied, after: { ...before, ...applied } };
  });
  const changed = pairs.filter(({ before, after }) => !isDeepStrictEqual(before, after));
  if (changed.length === 0) return stored;
  const idsWhere = (test: (before: SubscriptionRow, after: SubscriptionRow) => boolean) =>
    changed.filter(({ before, after }) => test(before, after)).map(({ after }) => after.feedLinkId);

  const switchingFullText = idsWhere((before, after) => Boolean(after.fullText) !== Boolean(before.fullText));
  const switchingContent = await tx
    .selectDistinct({ id: itemArticles.feedLinkId })
    .from(itemArticles)
    .where(isOneOf(itemArticles.feedLinkId, switchingFullText));
  const rows = changed.map(({ applied, after }) => ({ ...applied, feedLinkId: after.feedLinkId }));
  await tx.execute(sql`${updateRows(subscriptions, subscriptions.feedLinkId, rows)} and account_id = ${accountId}`);
  await edit.reconcile(rows.map((row) => row.feedLinkId));
  await applyRetention(
    edit,
    idsWhere((before, after) => limitsOf(after, settings).retention !== limitsOf(before, settings).retention),
  );
  const refiltered = idsWhere((before, after) => after.filter !== before.filter);
  for (const feedLinkId of new Set([...refiltered, ...switchingContent.map(({ id }) => id)]))
    edit.changes.push({ kind: 'reset', feedLinkId });
  // Alerts do not hear a reset, and no article that a neighbour had stored will be announced again.
  const withFullText = idsWhere((_before, after) => Boolean(after.fullText));
  for (const { id } of switchingContent) {
    if (withFullText.includes(id)) edit.changes.push({ kind: 'articles', feedLinkId: id });
  }
  return pairs.map(({ after }) => after);
}

/** The same for many at once. Those whose window has grown are polled soon, for the entries that it left out. */
export async function overrideMany(edit: AccountEdit, stored: SubscriptionRow[], given: Partial<Overrides>) {
  const { settings } = edit;
  const changed = await overrideSubscriptions(edit, stored, given);
  const widened = changed.filter((after, index) => {
    const [was, is] = [limitsOf(stored[index] ?? after, settings), limitsOf(after, settings)];
    return is.itemCutoff > was.itemCutoff || is.itemMaxCount > was.itemMaxCount;
  });
  await pollSoon(
    edit,
    widened.map((subscription) => subscription.feedLinkId),
  );
}

/** Ends a subscription whose link is locked. Saved items stay, as read or unread as they were. */
export async function unsubscribe(edit: AccountEdit, subscription: SubscriptionRow): Promise<void> {
  const { tx, accountId } = edit;
  const { feedLinkId, readThrough } = subscription;
  if (subscription.fullText) await keepSavedArticles(tx, subscription);
  await keepAlertedEntries(edit, feedLinkId);
  const isOfLink = all(eq(itemStates.accountId, accountId), eq(itemStates.feedLinkId, feedLinkId));
  await tx.execute(
    sql`delete from ${itemStates} state where account_id = ${accountId} and feed_link_id = ${feedLinkId} and not ${keepsItem}`,
  );
  await tx
    .update(itemStates)
    .set({ read: sql`nullif(coalesce(${itemStates.read}, ${itemStates.itemId} <= ${readThrough}), false)` })
    .where(isOfLink);
  await tx.delete(subscriptions).where(isOwn(accountId, [feedLinkId]));
  await edit.reconcile([feedLinkId]);
  edit.changes.push({ kind: 'reset', feedLinkId });
}
