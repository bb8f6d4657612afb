import { isDeepStrictEqual } from 'node:util';
import { Code } from '@connectrpc/connect';
import { OWN_LINK_URL } from '@freshet/base/contract';
import { refusal } from '@freshet/base/errors';
import { carryReadMarks } from '@freshet/core/items';
import { keepImportsPrivate, keepItemsPrivate } from '@freshet/core/links';
import type { Keyring } from '@freshet/core/secrets';
import { type AccountEdit, pollSoon, subscribe, unsubscribe } from '@freshet/core/subscriptions';
import {
  all,
  feedLinkAvailability as availability,
  backfills,
  channelLinks,
  feedDocuments,
  feedLinks,
  itemStates,
  items,
  NO_LEASE,
  shares,
  subscriptions,
  webhooks,
} from '@freshet/db';
import { eq, sql } from 'drizzle-orm';
import { joinChannels } from './channels.ts';
import { type Followed, findFollowed, insertLinks, keyOfLink, type Source, sourceOf } from './stored-links.ts';

export function isSameSource(keyring: Keyring, a: Source, b: Source): boolean {
  // A secret whose key was lost equals only itself.
  const open = (secret: Source['authorization']) => (keyring.canOpen(secret) ? keyring.open(secret) : secret);
  const opened = (source: Source) => ({
    ...sourceOf(source),
    authorization: open(source.authorization),
    requestHeaders: open(source.requestHeaders),
  });
  return isDeepStrictEqual(opened(a), opened(b));
}

/** Whether another account follows the link, or has saved one of its items. */
async function isOthersToo({ tx, accountId }: AccountEdit, linkId: number): Promise<boolean> {
  const others = await tx.execute(sql`
    select from ${subscriptions} where feed_link_id = ${linkId} and account_id <> ${accountId}
    union all
    select from ${items} join ${itemStates} on item_id = id where ${items.feedLinkId} = ${linkId} and account_id <> ${accountId}
    limit 1`);
  return others.length > 0;
}

async function changeInPlace(edit: AccountEdit, linkId: number, source: Source): Promise<void> {
  const { tx, accountId } = edit;
  if (!source.authorization && !source.requestHeaders) await keepItemsPrivate(tx, [linkId]);
  await tx
    .update(feedLinks)
    .set({ ...sourceOf(source), firstUrl: source.url, ownerAccountId: accountId })
    .where(eq(feedLinks.id, linkId));
  await tx.update(subscriptions).set({ addedUrl: source.url }).where(eq(subscriptions.feedLinkId, linkId));
  await keepImportsPrivate(tx, accountId, [linkId]);
  // Neither what is remembered of the old source, nor a poll of it that is under way, counts any more.
  await tx.delete(feedDocuments).where(eq(feedDocuments.feedLinkId, linkId));
  await tx.delete(backfills).where(eq(backfills.feedLinkId, linkId));
  await tx.update(availability).set(NO_LEASE).where(eq(availability.feedLinkId, linkId));
  await pollSoon(edit, [linkId]);
}

/** The old id stays listed, so that a webhook hears that its items are gone. */
async function redirectGrants({ tx, accountId }: AccountEdit, from: number, to: number): Promise<void> {
  for (const table of [shares, webhooks]) {
    await tx
      .update(table)
      .set({ feedLinkIds: sql`${table.feedLinkIds} || to_jsonb(${to}::bigint)` })
      .where(all(eq(table.accountId, accountId), sql`${table.feedLinkIds} @> to_jsonb(${from}::bigint)`));
  }
}

async function moveToNewLink(edit: AccountEdit, { subscription }: Followed, source: Source): Promise<number> {
  const { tx, accountId, now } = edit;
  const [feedLinkId = 0] = (await insertLinks(tx, [source], accountId, now)).values();
  const memberships = await tx
    .select()
    .from(channelLinks)
    .where(all(eq(channelLinks.accountId, accountId), eq(channelLinks.feedLinkId, subscription.feedLinkId)));
  await carryReadMarks(tx, accountId, subscription.feedLinkId, source.url, now);
  await unsubscribe(edit, subscription);
  const { readThrough: _readThrough, since: _since, forgottenThrough: _forgotten, ...kept } = subscription;
  await subscribe(edit, [{ ...kept, feedLinkId, addedUrl: source.url }]);
  await joinChannels(edit, [{ feedLinkId, channels: memberships.map(({ channel }) => channel), isNew: true }]);
  await redirectGrants(edit, subscription.feedLinkId, feedLinkId);
  return feedLinkId;
}

/**
 * Gives a subscription, whose link is locked, a new address, charset, page rule or credentials, and so a private link. Others
 * must not be affected, so a link that is theirs too is left to them. Gives the id of the subscription's link.
 */
export async function changeSource(edit: AccountEdit, followed: Followed, source: Source): Promise<number> {
  const { link } = followed;
  if (isSameSource(edit.keyring, link, source)) return link.id;
  if (link.url === OWN_LINK_URL)
    throw refusal('CONFLICT', "the account's own link is never polled, so it takes no address, charset or headers", {
      field: 'feed_link_id',
    });
  const twin = (await findFollowed(edit.tx, edit.accountId, [source.url])).get(keyOfLink(source));
  if (twin && twin.link.id !== link.id && twin.link.url === source.url) {
    throw refusal('CONFLICT', `feed link ${twin.link.id} already has that address`, {
      field: 'url',
      code: Code.AlreadyExists,
    });
  }
  if (await isOthersToo(edit, link.id)) return moveToNewLink(edit, followed, source);
  await changeInPlace(edit, link.id, source);
  return link.id;
}
