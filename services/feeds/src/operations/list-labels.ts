import type { Caller } from '@freshet/core/access';
import { pageByName } from '@freshet/core/requests.ts';
import { itemStates, subscriptions } from '@freshet/db';
import type { Label, ListLabelsRequest } from '@freshet/proto';
import { sql } from 'drizzle-orm';
import type { App } from '../app.ts';

export async function listLabels(
  { db }: App,
  { accountId }: Caller,
  request: Pick<ListLabelsRequest, 'pageSize' | 'pageToken'>,
) {
  const { page, nextPageToken } = await pageByName('labels', request, (after, limit) =>
    db.execute<Pick<Label, 'name' | 'itemCount' | 'unreadCount'>>(sql`
      select name, count(*)::int as "itemCount",
        (count(*) filter (where not coalesce(read, item_id <= read_through, false)))::int as "unreadCount"
      from ${itemStates} left join ${subscriptions} using (account_id, feed_link_id) cross join unnest(labels) name
      where account_id = ${accountId} and is_annotated and name collate "C" > ${after}
      group by name order by name collate "C" limit ${limit}`),
  );
  return { labels: [...page], nextPageToken };
}
