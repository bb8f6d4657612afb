import type { Address } from '@freshet/core/links';
import { feedLinks, subscriptions, type Transaction } from '@freshet/db';
import { eq, sql } from 'drizzle-orm';

/**
 * Follows a locked link's permanent move. Within an account an address is one subscription, so when every subscriber
 * already follows a link there, both stay as they are. Fewer cannot hold it back, or the others would lose the feed
 * with its old address. The other link's id is given if every subscriber may know it.
 */
export async function moveLink(tx: Transaction, id: number, address: Address): Promise<number | undefined> {
  // Moves take turns, so that of two links that converge, the second sees the first.
  await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended('freshet moves', 0))`);
  const subscribers = sql`select account_id from ${subscriptions} where feed_link_id = ${id}`;
  const [twins] = await tx.execute<{ ids: string[] | null }>(sql`
    select json_agg(distinct feed_link_id::text) as ids
    from ${feedLinks} join ${subscriptions} on feed_link_id = ${feedLinks.id}
    where url = ${address.url} and feed_link_id <> ${id} and account_id in (${subscribers})
    having count(distinct account_id) = (select count(*) from (${subscribers}) everyone)`);
  // Credentials that stay are not written back, since a start may have given them a new key meanwhile.
  const { url, host, authorization, requestHeaders } = address;
  const moved = authorization || requestHeaders ? { url, host } : address;
  if (!twins) await tx.update(feedLinks).set(moved).where(eq(feedLinks.id, id));
  return twins?.ids?.length === 1 ? Number(twins.ids[0]) : undefined;
}
