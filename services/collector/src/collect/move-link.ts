import { feedLinks, subscriptions, type Transaction } from '@freshet/db';
import type { Address } from '@freshet/links';
import { eq, sql } from 'drizzle-orm';

/**
 * Follows a locked link's permanent move. Within an account an address is one subscription, so when a subscriber
 * already follows a link there, both stay as they are. That link's id is given if every subscriber may know it.
 */
export async function moveLink(tx: Transaction, id: number, address: Address): Promise<number | undefined> {
  // Moves take turns, so that of two links that converge, the second sees the first.
  await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended('freshet moves', 0))`);
  const subscribers = sql`select account_id from ${subscriptions} where feed_link_id = ${id}`;
  const [twin] = await tx.execute<{ id: string; is_known_to_all: boolean }>(sql`
    select feed_link_id as id, count(*) = (select count(*) from (${subscribers}) everyone) as is_known_to_all
    from ${feedLinks} join ${subscriptions} on feed_link_id = ${feedLinks.id}
    where url = ${address.url} and feed_link_id <> ${id} and account_id in (${subscribers})
    group by feed_link_id limit 1`);
  // Credentials that stay are not written back, since a start may have given them a new key meanwhile.
  const { url, host, authorization, requestHeaders } = address;
  const moved = authorization || requestHeaders ? { url, host } : address;
  if (!twin) await tx.update(feedLinks).set(moved).where(eq(feedLinks.id, id));
  return twin?.is_known_to_all ? Number(twin.id) : undefined;
}
