import { type Clock, MINUTE } from '@freshet/base/clock';
import { type Database, feedLinks, subscriptions } from '@freshet/db';
import { sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';

/** With this share of all links, walking everyone's timeline fills a page sooner than asking each link. */
const LARGE_SHARE = 0.2;

/** Tells whether an account follows much of the store. That only picks a plan, so an old answer does no harm. */
export function createLinkShares({ db, clock }: { db: Database; clock: Clock }) {
  const answers = new LRUCache<number, { isLarge: boolean; expiresAt: number }>({ max: 10_000 });
  return {
    async isLarge(accountId: number): Promise<boolean> {
      const known = answers.get(accountId);
      if (known && known.expiresAt > clock.now()) return known.isLarge;
      // Counting stops as soon as the answer is no.
      const [row] = await db.execute<{ is_large: boolean }>(sql`
        select not exists (select from ${feedLinks} offset (
          select (count(*) / ${LARGE_SHARE}::float)::bigint from ${subscriptions} where account_id = ${accountId}
        )) as is_large`);
      const isLarge = row?.is_large ?? false;
      answers.set(accountId, { isLarge, expiresAt: clock.now() + MINUTE });
      return isLarge;
    },
  };
}
