import { all, items, subscriptions } from '@freshet/db';
import { allReadThrough } from '@freshet/items';
import { isSelectedSubscription } from '@freshet/links';
import { type SQL, sql } from 'drizzle-orm';
import { inPageOrder, isOnPage, type PageRequest } from '../page-request.ts';

/**
 * Merges the links' own timelines, which costs the same however many items other links have. Each link is first
 * asked for one item, since only the links with the leading ones can reach the page.
 */
export function mergeLinks(page: PageRequest, ofItems?: SQL, ofLinks?: SQL): SQL {
  const isOfLink = all(
    sql`${items.feedLinkId} = ${subscriptions.feedLinkId}`,
    page.read === false && sql`${items.id} > ${allReadThrough}`,
    isOnPage(page),
    ofItems,
  );
  const ofLink = (count: number) =>
    sql`(select ${items.id}, ${items.time} from ${items} where ${isOfLink} ${inPageOrder(page)} limit ${count})`;
  const direction = sql.raw(page.oldestFirst ? 'asc' : 'desc');
  return sql`(
    select merged.* from (
      select ${subscriptions}.* from ${subscriptions} cross join lateral ${ofLink(1)} first
      where ${all(isSelectedSubscription(page), ofLinks)}
      order by first.time ${direction}, first.id ${direction} limit ${page.limit}
    ) ${subscriptions} cross join lateral ${ofLink(page.limit)} merged ${inPageOrder(page)} limit ${page.limit})`;
}
