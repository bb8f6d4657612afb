import { type ItemRow, insertRows, itemTasks, type Queryable, type TaskKind } from '@freshet/db';
import { sql } from 'drizzle-orm';

/** Queues background work on items. A look-up asks the host of the item's page, and warming that of its image. */
export async function queueTasks(
  db: Queryable,
  kind: TaskKind,
  items: Pick<ItemRow, 'id' | 'time' | 'url' | 'ogImageUrl'>[],
): Promise<void> {
  if (items.length === 0) return;
  const tasks = items.map((item) => ({
    itemId: item.id,
    kind,
    host: URL.parse(kind === 'warm' ? item.ogImageUrl : item.url)?.hostname ?? '',
    itemTime: item.time,
  }));
  await db.execute(sql`${insertRows(itemTasks, tasks)} on conflict do nothing`);
}
