import {
  articleCache,
  articleFetches,
  feedLinks,
  isOneOf,
  itemArticles,
  itemStates,
  keptArticles,
  type SubscriptionRow,
  type Transaction,
} from '@freshet/db';
import { sql } from 'drizzle-orm';
import { holdsItem } from './selection.ts';

// Articles are stored only as long as someone has them.

/** Before a subscription with full text ends: the account's saved items go on showing their articles. */
export async function keepSavedArticles(tx: Transaction, { accountId, feedLinkId }: SubscriptionRow): Promise<void> {
  await tx.execute(sql`
    insert into ${keptArticles} (item_id, account_id)
    select item_id, account_id from ${itemStates} state join ${itemArticles} using (item_id)
    where account_id = ${accountId} and state.feed_link_id = ${feedLinkId} and ${holdsItem} on conflict do nothing`);
}

/** Deletes the articles of those locked links for which nobody has full text, but for the ones that are kept. */
export async function dropUnwantedArticles(tx: Transaction, linkIds: number[]): Promise<void> {
  await tx.execute(sql`
    delete from ${itemArticles} using ${feedLinks}
    where ${feedLinks.id} = feed_link_id and ${isOneOf(feedLinks.id, linkIds)} and full_text is not true
      and not exists (select from ${keptArticles} where item_id = ${itemArticles.itemId})`);
}

/** Before an account is deleted: drops the cached articles that were fetched for it alone. */
export async function dropOwnCachedArticles(tx: Transaction, accountId: number): Promise<void> {
  await tx.execute(sql`
    delete from ${articleCache} where key in (select key from ${articleFetches} where account_id = ${accountId})
      and not exists (select from ${articleFetches} where key = ${articleCache.key} and account_id <> ${accountId})`);
}
